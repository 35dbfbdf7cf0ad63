//! The formats of `printf`, as glibc prints them. A `long double` is printed as the nearest `double`.

use super::{Host, Stop};
use crate::ir::{Mode, Value};

/// The largest width or precision.
const WIDEST: usize = 1 << 20;

#[derive(Default)]
struct Conversion<'f> {
    flags: &'f [u8],
    width: usize,
    is_left: bool,
    precision: Option<usize>,
    /// The mode that `h` or `hh` cuts an integer to.
    narrow: Option<Mode>,
}

/// The text for the format at argument `first`, and the arguments after it.
pub(super) fn format(host: &Host<'_>, first: usize) -> Result<Vec<u8>, Stop> {
    let mut rest = host.memory.string(host.argument(first)?.bits() as u64, u64::MAX)?;
    let (mut out, mut used) = (Vec::new(), first);
    let mut next = || host.argument((used += 1, used).1);
    while let Some(at) = memchr::memchr(b'%', rest) {
        out.extend(&rest[..at]);
        rest = &rest[at + 1..];
        let mut take = |wanted: &[u8]| {
            let taken;
            (taken, rest) = rest.split_at(rest.iter().take_while(|byte| wanted.contains(byte)).count());
            taken
        };
        let mut number = |digits: &[u8]| match digits {
            b"*" => next().map(Value::signed),
            _ => Ok(digits
                .iter()
                .fold(0i128, |sum, digit| (sum * 10 + i128::from(digit.wrapping_sub(b'0'))).min(1 << 40))),
        };
        let (flags, width) = (take(b"-+ #0"), number(take(b"*0123456789"))?);
        let precision = if take(b".").is_empty() { None } else { usize::try_from(number(take(b"*0123456789"))?).ok() };
        let narrow = [Mode::I16, Mode::I8]
            .get(take(b"hlLjztq").iter().filter(|&&size| size == b'h').count().wrapping_sub(1))
            .copied();
        let conversion = Conversion {
            flags,
            width: width.unsigned_abs() as usize,
            is_left: width < 0 || flags.contains(&b'-'),
            precision,
            narrow,
        };
        let (&kind, after) =
            rest.split_first().filter(|_| conversion.width.max(precision.unwrap_or(0)) <= WIDEST).unwrap_or((&0, rest));
        rest = after;
        match kind {
            b'%' => out.push(b'%'),
            b'c' => conversion.pad(&mut out, "", &[next()?.bits() as u8], false),
            b's' => conversion.pad(
                &mut out,
                "",
                host.memory.string(next()?.bits() as u64, precision.map_or(u64::MAX, |most| most as u64))?,
                false,
            ),
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'p' => conversion.integer(&mut out, kind, next()?),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => conversion.float(&mut out, kind, next()?.to_f64()),
            _ => return Err(Stop::Unsupported("this `printf` format is not provided".to_owned())),
        }
    }
    out.extend(rest);
    Ok(out)
}

impl Conversion<'_> {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")]
            .into_iter()
            .find(|sign| sign.0)
            .map_or("", |sign| sign.1)
    }

    fn pad(&self, out: &mut Vec<u8>, prefix: &str, body: &[u8], takes_zeros: bool) {
        let fill = |byte: u8| vec![byte; self.width.saturating_sub(prefix.len() + body.len())];
        out.extend(match (self.is_left, takes_zeros && self.has(b'0')) {
            (true, _) => [prefix.as_bytes(), body, &fill(b' ')].concat(),
            (false, true) => [prefix.as_bytes(), &fill(b'0'), body].concat(),
            (false, false) => [&fill(b' '), prefix.as_bytes(), body].concat(),
        });
    }

    fn integer(&self, out: &mut Vec<u8>, kind: u8, value: Value) {
        let value = self.narrow.map_or(value, |mode| value.resize(mode, false));
        let (bits, is_marked) = (value.bits(), self.has(b'#') && !value.is_zero());
        let (prefix, digits) = match kind {
            b'd' | b'i' => (self.sign(value.is_negative()), value.signed().unsigned_abs().to_string()),
            b'u' => ("", bits.to_string()),
            b'o' => ("", format!("{}{bits:o}", if is_marked { "0" } else { "" })),
            b'X' => (if is_marked { "0X" } else { "" }, format!("{bits:X}")),
            b'p' if bits == 0 => ("", "(nil)".to_owned()),
            _ => (if is_marked || kind == b'p' { "0x" } else { "" }, format!("{bits:x}")),
        };
        let digits = if self.precision == Some(0) && bits == 0 { "" } else { &digits };
        let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len()));
        self.pad(out, prefix, (zeros + digits).as_bytes(), self.precision.is_none());
    }

    fn float(&self, out: &mut Vec<u8>, kind: u8, value: f64) {
        // A double has no more digits than these, and Rust takes no larger precision than a `u16`.
        let (x, precision) = (value.abs(), self.precision.unwrap_or(6).min(2000));
        let scientific = |precision: usize| {
            let text = format!("{x:.precision$e}");
            text.split_once('e').map_or((String::new(), 0), |(digits, exponent)| {
                (digits.to_owned(), exponent.parse::<i32>().unwrap_or(0))
            })
        };
        let with_exponent = |(digits, exponent): (String, i32)| (digits, format!("e{exponent:+03}"));
        let mut prefix = self.sign(value.is_sign_negative()).to_owned();
        let (mut digits, suffix) = match kind.to_ascii_lowercase() {
            _ if !x.is_finite() => (if x.is_nan() { "nan" } else { "inf" }.to_owned(), String::new()),
            b'f' => (format!("{x:.precision$}"), String::new()),
            b'e' => with_exponent(scientific(precision)),
            b'g' => match scientific(precision.max(1) - 1) {
                (_, exponent) if (-4..precision.max(1) as i32).contains(&exponent) => {
                    (format!("{x:.*}", (precision.max(1) as i32 - 1 - exponent) as usize), String::new())
                }
                parts => with_exponent(parts),
            },
            _ => {
                prefix += "0x";
                let (field, fraction) = ((x.to_bits() >> 52) as i32, x.to_bits() & ((1 << 52) - 1));
                (
                    format!("{}.{fraction:013x}", field.min(1)),
                    format!("p{:+}", if x == 0.0 { 0 } else { field.max(1) - 1023 }),
                )
            }
        };
        if matches!(kind.to_ascii_lowercase(), b'g' | b'a') && !self.has(b'#') && digits.contains('.') {
            digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
        } else if self.has(b'#') && x.is_finite() && !digits.contains('.') {
            digits.push('.');
        }
        let case = |text: String| if kind.is_ascii_uppercase() { text.to_uppercase() } else { text };
        self.pad(out, &case(prefix), case(digits + &suffix).as_bytes(), x.is_finite());
    }
}
