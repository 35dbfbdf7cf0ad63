//! The entities and types that the functions of a random program share.

use crate::Result;
use crate::ir::{CallFlags, Definition, Entity, Global, Init, Linkage, Mode, Program, Signature, Text, Type, Variable};
use crate::random::recipe::{Action, Function, Recipe, Sort};

/// The name of the variable that other modules can see.
pub(in crate::random) const EXPORTED: &str = "state";
/// The 32-bit words of every object. An access starts up to 15 bytes and 3 words in, and has up to 16 bytes.
pub(super) const WORDS: u64 = 12;
pub(in crate::random) const OBJECT_SIZE: u64 = 4 * WORDS;

pub(super) struct Shared<'r> {
    pub recipe: &'r Recipe,
    pub may_throw: bool,
    pub object: Type,
    pub record: Mode,
    pub exception: Mode,
    pub exported: Entity,
    pub internal: Entity,
    pub constant: Entity,
    /// Values are shown by volatile Stores to it.
    pub port: Entity,
    pub putchar: Entity,
    pub personality: Entity,
    pub bit_reverse: Entity,
    pub memset: Entity,
    pub functions: Vec<Entity>,
}

impl<'r> Shared<'r> {
    pub fn declare(program: &mut Program, recipe: &'r Recipe) -> Result<Shared<'r>> {
        let object = structure(program, &[Mode::I32; WORDS as usize]);
        let mode_of = |fields: &[Mode]| program.context().mode_of(structure(program, fields)).expect("it is small");
        let record = mode_of(&[Mode::I32, Mode::I16, Mode::I16]);
        let exception = mode_of(&[Mode::P, Mode::I32]);
        let words = (1..=WORDS as i32).map(|word| Init::Scalar(word.wrapping_mul(0x1234_5679).into()));
        let filled = Variable::new(object, Init::Elements(words.collect()));
        let port = Variable::new(Type::of(Mode::I128), Init::Zero);
        let statements = recipe.functions.iter().flat_map(Function::statements);
        let mut shared = Shared {
            recipe,
            may_throw: statements.into_iter().any(|statement| statement.action == Action::Throw),
            object,
            record,
            exception,
            exported: add_variable(program, EXPORTED, Linkage::External, filled.clone())?,
            internal: add_variable(program, "hidden", Linkage::Internal, filled.clone())?,
            constant: add_variable(program, "table", Linkage::Internal, Variable { constant: true, ..filled })?,
            port: add_variable(program, "port", Linkage::External, port)?,
            putchar: program.declare("putchar", &Signature::new(&[Mode::I32], &[Mode::I32]))?,
            personality: program.declare("__gxx_personality_v0", &Signature::new(&[], &[Mode::I32]))?,
            bit_reverse: program.declare("llvm.bitreverse.i32", &Signature::new(&[Mode::I32], &[Mode::I32]))?,
            memset: program
                .declare("llvm.memset.p0.i64", &Signature::new(&[Mode::P, Mode::I8, Mode::I64, Mode::B], &[]))?,
            functions: Vec::new(),
        };
        for (index, function) in recipe.functions.iter().enumerate() {
            let name = if index == 0 { "main".to_owned() } else { format!("f{index}") };
            let definition = Definition::Function(program.context().signature(&shared.signature(index)));
            let linkage = if function.is_exported { Linkage::External } else { Linkage::Internal };
            shared.functions.push(program.add(Global { linkage, ..Global::new(name.as_str(), definition) })?);
        }
        Ok(shared)
    }

    /// The entities that are there only in case a function needs them.
    pub fn optional(&self) -> [Entity; 8] {
        let Shared { exported, internal, constant, port, putchar, personality, bit_reverse, memset, .. } = *self;
        [exported, internal, constant, port, putchar, personality, bit_reverse, memset]
    }

    pub fn mode(&self, sort: Sort) -> Mode {
        match sort {
            Sort::Int(bits) => Mode::int(bits).expect("recipes have 1 to 128 bits"),
            Sort::F32 => Mode::F32,
            Sort::F64 => Mode::F64,
            Sort::Record => self.record,
        }
    }

    /// Does the function of this index take, as its last parameter, the depth to which calls may still go?
    pub fn takes_depth(&self, index: usize) -> bool {
        self.recipe.is_recursive && index > 0
    }

    /// The recipe's parameters come first, and then the pointer and the depth.
    pub fn signature(&self, index: usize) -> Signature {
        let function = &self.recipe.functions[index];
        let mut params: Vec<Mode> = function.parameters.iter().map(|&sort| self.mode(sort)).collect();
        if function.takes_pointer {
            params.push(Mode::P);
        }
        if self.takes_depth(index) {
            params.push(Mode::I32);
        }
        let mut signature = Signature::new(&params, &[self.mode(function.result_sort)]);
        signature.flags.set(CallFlags::NO_INLINE, function.is_never_inlined);
        signature
    }
}

fn structure(program: &Program, fields: &[Mode]) -> Type {
    let members: Vec<Type> = fields.iter().map(|&mode| Type::of(mode)).collect();
    program.context().structure(Text::EMPTY, &members, false).expect("it is small")
}

fn add_variable(program: &mut Program, name: &str, linkage: Linkage, variable: Variable) -> Result<Entity> {
    program.add(Global { linkage, ..Global::new(name, Definition::Variable(variable)) })
}
