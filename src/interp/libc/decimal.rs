//! The exact digits of a float in any format, in the styles of `printf`.

use num_bigint::BigUint;

use crate::ir::{Mode, Value};

/// The magnitude of a finite float: `mantissa * 2^exponent`.
#[derive(Clone, Copy)]
pub(super) struct Binary {
    mantissa: u128,
    exponent: i32,
    /// The bits of the mantissa that `%a` puts after the point.
    hexadecimal_places: u32,
}

impl Binary {
    /// `None` for an infinity or a NaN.
    pub fn of(value: Value) -> Option<Binary> {
        let (bits, stored_bits, exponent_bits) = match value.mode() {
            Mode::F80 => (value.bits(), 64, 15),
            Mode::F128 => (value.bits(), 112, 15),
            _ => (value.to_f64().to_bits().into(), 52, 11),
        };
        let largest_field = (1 << exponent_bits) - 1;
        let field = (bits >> stored_bits) as i32 & largest_field;
        if field == largest_field {
            return None;
        }
        let stored = bits & ((1 << stored_bits) - 1);
        let power = field.max(1) - largest_field / 2;
        // Only the extended format stores the leading one.
        if value.mode() == Mode::F80 {
            return Some(Binary { mantissa: stored, exponent: power - 63, hexadecimal_places: 60 });
        }
        let mantissa = stored | u128::from(field != 0) << stored_bits;
        Some(Binary { mantissa, exponent: power - stored_bits as i32, hexadecimal_places: stored_bits })
    }

    /// The magnitude times `10^places`, rounded to the nearest integer and on a tie to the even one.
    fn scaled(self, places: i32) -> BigUint {
        let power_of_ten = BigUint::from(10u32).pow(places.unsigned_abs());
        let mut numerator = BigUint::from(self.mantissa) << self.exponent.max(0);
        let mut denominator = BigUint::from(1u32) << (-self.exponent).max(0);
        if places >= 0 {
            numerator *= power_of_ten;
        } else {
            denominator *= power_of_ten;
        }
        let quotient = &numerator / &denominator;
        let twice_remainder = (numerator % &denominator) << 1;
        let rounds_up = twice_remainder > denominator || twice_remainder == denominator && quotient.bit(0);
        quotient + u32::from(rounds_up)
    }

    /// The digits of [`scaled`](Self::scaled). A float has only zeros after as many places as it has binary ones.
    fn digits(self, places: i64) -> String {
        let computed = places.min((-self.exponent).max(0).into());
        self.scaled(computed as i32).to_string() + &"0".repeat((places - computed) as usize)
    }

    /// As `%f` has it.
    pub fn fixed(self, places: usize) -> Digits {
        let digits = if self.mantissa == 0 { String::new() } else { self.digits(places as i64) };
        let mut whole = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
        let fraction = whole.split_off(whole.len() - places);
        Digits { whole, fraction, exponent: 0 }
    }

    /// As `%e` has it.
    pub fn scientific(self, places: usize) -> Digits {
        if self.mantissa == 0 {
            return self.fixed(places);
        }
        // This guess is never too high. While it is too low, there are too many digits.
        let power_of_two = self.mantissa.ilog2() as i32 + self.exponent;
        let mut exponent = (f64::from(power_of_two) * std::f64::consts::LOG10_2).floor() as i32;
        loop {
            let mut whole = self.digits(places as i64 - i64::from(exponent));
            if whole.len() <= places + 1 {
                let fraction = whole.split_off(1);
                return Digits { whole, fraction, exponent };
            }
            exponent += 1;
        }
    }

    /// As `%a` has it; with all places if there is no limit.
    pub fn hexadecimal(self, places: Option<usize>) -> Digits {
        let all_places = self.hexadecimal_places as usize / 4;
        let kept = places.unwrap_or(all_places).min(all_places);
        let dropped_bits = 4 * (all_places - kept) as i32;
        let rounded = Binary { exponent: -dropped_bits, ..self }.scaled(0);
        let mut whole = format!("{rounded:0width$x}", width = kept + 1);
        let mut fraction = whole.split_off(whole.len() - kept);
        fraction += &"0".repeat(places.unwrap_or(0).saturating_sub(kept));
        let exponent = if self.mantissa == 0 { 0 } else { self.exponent + self.hexadecimal_places as i32 };
        Digits { whole, fraction, exponent }
    }
}

/// A number as it is printed.
pub(super) struct Digits {
    pub whole: String,
    pub fraction: String,
    pub exponent: i32,
}

impl Digits {
    pub fn drop_trailing_zeros(&mut self) {
        self.fraction.truncate(self.fraction.trim_end_matches('0').len());
    }

    /// The digits without the exponent.
    pub fn text(&self, always_has_point: bool) -> String {
        let point = if always_has_point || !self.fraction.is_empty() { "." } else { "" };
        format!("{}{point}{}", self.whole, self.fraction)
    }
}
