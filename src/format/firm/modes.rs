//! The `modes` section, and values.

use super::syntax::{records, string, truth, word};
use crate::format::scan::{Fault, Parsed, Scanner, hexadecimal, show};
use crate::ir::{Map, Mode, Target, Value};

/// One of libFirm's modes, which say more than ours.
#[derive(Clone, Copy)]
pub(super) struct FirmMode {
    pub mode: Mode,
    pub signed: bool,
    /// The modulus of shift counts.
    pub modulus: Option<u16>,
    /// A float that is out of an integer's range saturates.
    pub saturates: bool,
}

impl FirmMode {
    pub const fn plain(mode: Mode) -> FirmMode {
        FirmMode { mode, signed: false, modulus: None, saturates: false }
    }
}

/// The modes that no file declares.
const PREDEFINED: [(&str, Mode); 7] = [
    ("M", Mode::M),
    ("X", Mode::X),
    ("T", Mode::T),
    ("b", Mode::B),
    ("BB", Mode::BB),
    ("ANY", Mode::T),
    ("BAD", Mode::T),
];

/// The modes of a file.
pub(super) struct Modes {
    /// `None` for a mode that we cannot represent, which is an error only where a node has it.
    by_name: Map<Vec<u8>, Option<FirmMode>>,
    pub target: Target,
}

impl Modes {
    pub fn read(s: &mut Scanner<'_>) -> Parsed<Modes> {
        let mut modes = Modes { by_name: Map::default(), target: Target::default() };
        for (name, mode) in PREDEFINED {
            modes.by_name.insert(name.into(), Some(FirmMode::plain(mode)));
        }
        s.expect_word("modes")?;
        records(s, |s| modes.read_record(s))?;
        Ok(modes)
    }

    fn read_record(&mut self, s: &mut Scanner<'_>) -> Parsed<()> {
        let start = *s;
        let kind = s.known_word("a mode", |word| word.strip_suffix(b"_mode"))?;
        let name = string(s)?;
        let _arithmetic = word(s)?;
        let mode = match kind {
            b"int" => integer_mode(s)?,
            b"reference" => self.reference_mode(s)?,
            b"float" => float_mode(s)?,
            _ => return Err(start.expected("a mode")),
        };
        self.by_name.insert(name, mode);
        Ok(())
    }

    fn reference_mode(&mut self, s: &mut Scanner<'_>) -> Parsed<Option<FirmMode>> {
        let at = s.at;
        let mode = Mode::pointer(s.number()?);
        let modulus = modulus(s)?;
        let _offset_mode = string(s)?;
        let is_default = truth(s)?;
        if is_default {
            self.target.pointer =
                mode.ok_or_else(|| Fault::new(at, "irscope cannot represent pointers of this width"))?;
        }
        Ok(mode.map(|mode| FirmMode { modulus, ..FirmMode::plain(mode) }))
    }

    /// Parses the name of a mode, which may be one that we cannot represent.
    pub fn any_mode(&self, s: &mut Scanner<'_>) -> Parsed<Option<FirmMode>> {
        let at = s.at;
        let name = string(s)?;
        match self.by_name.get(&name) {
            Some(&mode) => Ok(mode),
            None => Err(Fault::new(at, format!("the mode `{}` is not defined", show(&name)))),
        }
    }

    /// Parses the name of a mode.
    pub fn mode(&self, s: &mut Scanner<'_>) -> Parsed<FirmMode> {
        let at = s.at;
        self.any_mode(s)?.ok_or_else(|| Fault::new(at, "irscope cannot represent this mode"))
    }

    /// Parses a mode and the digits of a value.
    pub fn value(&self, s: &mut Scanner<'_>) -> Parsed<(Value, FirmMode)> {
        let firm = self.mode(s)?;
        let bits = s.known_word("hexadecimal digits", |word| {
            let mut digits = word.to_vec();
            if firm.mode.is_float() {
                // libFirm writes the least significant digit of a float first.
                digits.reverse();
            }
            hexadecimal(&digits)
        })?;
        Ok((Value::from_bits(firm.mode, bits), firm))
    }
}

fn modulus(s: &mut Scanner<'_>) -> Parsed<Option<u16>> {
    let modulus: u16 = s.number()?;
    Ok(modulus.is_power_of_two().then_some(modulus))
}

fn integer_mode(s: &mut Scanner<'_>) -> Parsed<Option<FirmMode>> {
    let mode = Mode::int(s.number()?);
    let signed = truth(s)?;
    let modulus = modulus(s)?;
    Ok(mode.map(|mode| FirmMode { signed, modulus, ..FirmMode::plain(mode) }))
}

fn float_mode(s: &mut Scanner<'_>) -> Parsed<Option<FirmMode>> {
    let exponent_bits: u32 = s.number()?;
    let mantissa_bits: u32 = s.number()?;
    let saturates = truth(s)?;
    let mode = match (exponent_bits, mantissa_bits) {
        (5, 10) => Mode::F16,
        (8, 23) => Mode::F32,
        (11, 52) => Mode::F64,
        (15, 64) => Mode::F80,
        (15, 112) => Mode::F128,
        _ => return Ok(None),
    };
    Ok(Some(FirmMode { saturates, ..FirmMode::plain(mode) }))
}
