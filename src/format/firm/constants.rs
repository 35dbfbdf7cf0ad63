//! The `constirg` section: the expressions that initialisers name.

use super::syntax::{records, word};
use super::tables::Tables;
use super::types::Id;
use crate::format::scan::{Fault, Parsed, Scanner};
use crate::ir::{Attr, Conversion, Entity, Map, Op, Value, evaluate};

/// A number, or an address.
#[derive(Clone, Copy)]
pub(super) struct Constant {
    /// The entity from whose address `value` counts.
    pub base: Option<Entity>,
    pub value: Value,
    /// Its mode is a signed one.
    signed: bool,
}

impl Constant {
    /// Parses a mode and the digits of a value.
    pub fn number(s: &mut Scanner<'_>, tables: &Tables<'_>) -> Parsed<Constant> {
        let (value, mode) = tables.modes.value(s)?;
        Ok(Constant { base: None, value, signed: mode.signed })
    }
}

/// The values of the expressions.
#[derive(Default)]
pub(super) struct Constants(Map<Id, Constant>);

impl Constants {
    pub fn read(s: &mut Scanner<'_>, tables: &Tables<'_>) -> Parsed<Constants> {
        s.expect_word("constirg")?;
        let _block: Id = s.number()?;
        let mut constants = Constants::default();
        records(s, |s| constants.read_record(s, tables))?;
        Ok(constants)
    }

    /// Parses the number of an expression, and gives its value.
    pub fn get(&self, s: &mut Scanner<'_>) -> Parsed<Constant> {
        let at = s.at;
        let id: Id = s.number()?;
        self.0.get(&id).copied().ok_or_else(|| Fault::new(at, "this constant is not defined"))
    }

    fn read_record(&mut self, s: &mut Scanner<'_>, tables: &Tables<'_>) -> Parsed<()> {
        let at = s.at;
        let kind = s.word();
        let id = s.number()?;
        let constant = match kind {
            b"Const" => Some(Constant::number(s, tables)?),
            b"Address" => {
                let value = Value::zero(tables.modes.target.pointer);
                Some(Constant { base: Some(tables.global(s)?), value, signed: false })
            }
            b"Member" => {
                let object = self.first_operand(s)?;
                let offset = tables.types.member(s)?.offset;
                Some(Constant { value: object.value + i128::from(offset), ..object })
            }
            b"Conv" => self.conversion(s, tables)?,
            b"Add" => self.arithmetic(s, Op::Add)?,
            b"Sub" => self.arithmetic(s, Op::Sub)?,
            b"Mul" => self.arithmetic(s, Op::Mul)?,
            _ => None,
        };
        let constant = constant.ok_or_else(|| Fault::new(at, "irscope cannot represent this constant expression"))?;
        self.0.insert(id, constant);
        Ok(())
    }

    fn first_operand(&self, s: &mut Scanner<'_>) -> Parsed<Constant> {
        let _block = word(s)?;
        self.get(s)
    }

    fn conversion(&self, s: &mut Scanner<'_>, tables: &Tables<'_>) -> Parsed<Option<Constant>> {
        let from = self.first_operand(s)?;
        let to = tables.modes.mode(s)?;
        if from.base.is_some() && to.mode.bits() != tables.modes.target.pointer.bits() {
            return Ok(None);
        }
        let signed = if from.value.mode().is_float() { to.signed } else { from.signed };
        let how = Attr::Convert(Conversion { signed, saturating: false });
        let value = evaluate(Op::Conv, to.mode, how, &[from.value]);
        Ok(value.map(|value| Constant { base: from.base, value, signed: to.signed }))
    }

    /// An address can only be moved by a number.
    fn arithmetic(&self, s: &mut Scanner<'_>, op: Op) -> Parsed<Option<Constant>> {
        let mut left = self.first_operand(s)?;
        let mut right = self.get(s)?;
        if op == Op::Add && right.base.is_some() {
            std::mem::swap(&mut left, &mut right);
        }
        if right.base.is_some() || (op == Op::Mul && left.base.is_some()) {
            return Ok(None);
        }
        let value = evaluate(op, left.value.mode(), Attr::None, &[left.value, right.value]);
        Ok(value.map(|value| Constant { value, ..left }))
    }
}
