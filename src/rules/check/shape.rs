//! A pattern with a mode for each of its nodes.

use crate::ir::{Mode, Value};
use crate::rules::form::Form;
use crate::rules::rule::Pattern;

/// What a name in a pattern stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Variable,
    Constant,
    Comparison,
}

/// A name in a pattern. The mode of a comparison is that of its operands.
pub(super) struct Unknown {
    pub name: &'static str,
    pub role: Role,
    pub mode: Mode,
}

/// A node of a [`Shape`]. Names are places in [`Shape::unknowns`].
pub(super) enum Part {
    Unknown(usize),
    Literal(Value),
    Form { form: Form, mode: Mode, comparison: Option<usize>, operands: Vec<Part> },
}

pub(super) struct Shape {
    pub root: Part,
    pub unknowns: Vec<Unknown>,
    /// The forms of all parts.
    pub forms: Vec<Form>,
}

/// How many modes can be chosen freely: that of the root, and that of the operands of each conversion and comparison.
pub(super) fn count_modes(pattern: &Pattern) -> usize {
    1 + count_inner_modes(pattern)
}

fn count_inner_modes(pattern: &Pattern) -> usize {
    let Pattern::Form { form, operands, .. } = pattern else { return 0 };
    usize::from(changes_mode(*form)) + operands.iter().map(count_inner_modes).sum::<usize>()
}

fn changes_mode(form: Form) -> bool {
    form.is_conversion() || form.is_comparison()
}

impl Shape {
    /// The pattern in these modes, of which there are [`count_modes`]; `None` if they do not fit it.
    pub fn new(pattern: &Pattern, modes: &[Mode]) -> Option<Shape> {
        let (&root_mode, inner_modes) = modes.split_first()?;
        let mut maker = Maker { modes: inner_modes.iter(), unknowns: Vec::new(), forms: Vec::new() };
        let root = maker.part(pattern, root_mode)?;
        Some(Shape { root, unknowns: maker.unknowns, forms: maker.forms })
    }
}

struct Maker<'a> {
    modes: std::slice::Iter<'a, Mode>,
    unknowns: Vec<Unknown>,
    forms: Vec<Form>,
}

impl Maker<'_> {
    fn part(&mut self, pattern: &Pattern, mode: Mode) -> Option<Part> {
        match *pattern {
            Pattern::Any(name) => self.unknown(name, Role::Variable, mode).map(Part::Unknown),
            Pattern::Const(name) => self.unknown(name, Role::Constant, mode).map(Part::Unknown),
            Pattern::Literal(number) => Some(Part::Literal(Value::int(mode, number))),
            Pattern::Form { form, comparison, operands } => self.operation(form, comparison, operands, mode),
        }
    }

    fn operation(&mut self, form: Form, name: &'static str, patterns: &[Pattern], mode: Mode) -> Option<Part> {
        let inner = if changes_mode(form) { *self.modes.next()? } else { mode };
        let fits = match form {
            Form::Zext | Form::Sext => inner < mode,
            Form::Trunc => inner > mode,
            // A rule on floats is not tried with `b` at its root, so the first float mode stands in for that.
            Form::Cmp | Form::Eq | Form::Ne => mode == Mode::B || mode == Mode::F32,
            _ => true,
        };
        if !fits {
            return None;
        }
        let comparison = match form {
            Form::Cmp => Some(self.unknown(name, Role::Comparison, inner)?),
            _ => None,
        };
        let mut operands = Vec::new();
        for (index, pattern) in patterns.iter().enumerate() {
            let needed = if form.has_selector_at(index) { Mode::B } else { inner };
            operands.push(self.part(pattern, needed)?);
        }
        self.forms.push(form);
        Some(Part::Form { form, mode, comparison, operands })
    }

    /// The place of a name; `None` if it had another mode before.
    fn unknown(&mut self, name: &'static str, role: Role, mode: Mode) -> Option<usize> {
        match self.unknowns.iter().position(|unknown| unknown.name == name) {
            Some(place) if self.unknowns[place].mode == mode => Some(place),
            Some(_) => None,
            None => {
                self.unknowns.push(Unknown { name, role, mode });
                Some(self.unknowns.len() - 1)
            }
        }
    }
}
