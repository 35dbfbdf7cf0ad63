//! Making a recipe simpler, one change at a time.
//!
//! A walk over the recipe passes every change that could be made, the large ones first, and makes the one with a given
//! number. Each change removes something or replaces it by something simpler, so shrinking ends.

use super::recipe::{
    Action, Block, Calling, Element, Exit, Expression, Function, Handling, Leaf, LoopShape, Manner, Object, Operation,
    Place, Recipe, Sort, Statement, Variable,
};

/// The simplest arguments for `main`.
const ARGUMENTS: [i64; 6] = [0, 1, 2, -1, 7, i64::MIN];

/// The recipe after the change of this number; `None` if there are not so many.
pub(super) fn simpler(recipe: &Recipe, number: usize) -> Option<Recipe> {
    let mut changed = recipe.clone();
    let walk = Walk { to_pass: number }.recipe(&mut changed);
    walk.is_err().then_some(changed)
}

/// The change was made, which ends the walk.
struct Changed;

type Walked = Result<(), Changed>;

struct Walk {
    to_pass: usize,
}

impl Walk {
    fn offer(&mut self, change: impl FnOnce()) -> Walked {
        if self.to_pass == 0 {
            change();
            return Err(Changed);
        }
        self.to_pass -= 1;
        Ok(())
    }

    /// Offers each of the values, the simplest first, that come before the present one.
    fn prefer<T: PartialEq>(&mut self, place: &mut T, values: impl IntoIterator<Item = T>) -> Walked {
        for value in values {
            if value == *place {
                break;
            }
            self.offer(|| *place = value)?;
        }
        Ok(())
    }

    /// Offers to remove each item from index `first` on.
    fn remove_each<T>(&mut self, items: &mut Vec<T>, first: usize) -> Walked {
        for index in first..items.len() {
            self.offer(|| drop(items.remove(index)))?;
        }
        Ok(())
    }

    fn recipe(&mut self, recipe: &mut Recipe) -> Walked {
        self.prefer(&mut recipe.has_unused_entities, [false])?;
        if recipe.calls.len() > 1 {
            self.remove_each(&mut recipe.calls, 0)?;
        }
        self.remove_each(&mut recipe.functions, 1)?;
        for index in 1..recipe.functions.len() {
            self.offer(|| take_over_main(recipe, index))?;
        }
        self.prefer(&mut recipe.is_recursive, [false])?;
        self.prefer(&mut recipe.makes_promises, [false])?;
        for (index, function) in recipe.functions.iter_mut().enumerate() {
            self.function(function)?;
            if index > 0 {
                self.interface(function)?;
            }
        }
        for argument in recipe.calls.iter_mut().flatten() {
            self.prefer(argument, ARGUMENTS)?;
        }
        let present_size = size(recipe);
        for statement in parts(recipe) {
            let isolated = isolate(recipe, statement);
            if size(&isolated) < present_size {
                self.offer(|| *recipe = isolated)?;
            }
        }
        Ok(())
    }

    fn interface(&mut self, function: &mut Function) -> Walked {
        self.remove_each(&mut function.parameters, 0)?;
        for sort in &mut function.parameters {
            self.sort(sort)?;
        }
        self.sort(&mut function.result_sort)?;
        self.prefer(&mut function.takes_pointer, [false])?;
        self.prefer(&mut function.is_exported, [false])
    }

    fn function(&mut self, function: &mut Function) -> Walked {
        self.remove_each(&mut function.blocks, 0)?;
        if !function.blocks.is_empty() {
            self.offer(|| merge_last_block(function))?;
        }
        for block in &mut function.blocks {
            self.block(block)?;
        }
        self.statements(&mut function.ending)?;
        self.expression(&mut function.result)?;
        for index in 0..function.ending.len() {
            let statement = &function.ending[index];
            if statement.action == Action::Compute {
                self.offer(|| function.result = function.ending.remove(index).value)?;
            } else if statement.target.is_none() {
                self.offer(|| return_what_is_shown(function, index))?;
            }
        }
        self.remove_each(&mut function.variables, 0)?;
        for variable in &mut function.variables {
            self.prefer(&mut variable.is_in_memory, [false])?;
            self.sort(&mut variable.sort)?;
        }
        self.prefer(&mut function.is_never_inlined, [false])
    }

    fn block(&mut self, block: &mut Block) -> Walked {
        self.statements(&mut block.statements)?;
        self.prefer(&mut block.exit, [Exit::Next])?;
        if let Exit::Switch(cases) = &mut block.exit {
            self.remove_each(cases, 1)?;
        }
        if block.exit != Exit::Next {
            self.offer(|| {
                let sort = if matches!(block.exit, Exit::Branch(_)) { Sort::TRUTH } else { Sort::WORD };
                block.statements.push(Statement::new(Action::Compute, sort, block.value.clone()));
                block.exit = Exit::Next;
            })?;
        }
        self.expression(&mut block.value)
    }

    fn statements(&mut self, statements: &mut Vec<Statement>) -> Walked {
        self.remove_each(statements, 0)?;
        for index in 0..statements.len() {
            for takes_alternative in [false, true] {
                let statement = &statements[index];
                let inner = if takes_alternative { &statement.alternative } else { &statement.body };
                if !inner.is_empty() {
                    let inner = inner.clone();
                    self.offer(|| drop(statements.splice(index..=index, inner)))?;
                }
            }
            self.statement(&mut statements[index])?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &mut Statement) -> Walked {
        if statement.action != Action::Compute {
            for sort in [statement.sort, Sort::TRUTH] {
                for value in [statement.value.clone(), statement.other.clone()] {
                    self.offer(|| *statement = Statement::new(Action::Compute, sort, value))?;
                }
            }
        } else if statement.target.is_some() {
            self.offer(|| statement.target = None)?;
        }
        if statement.action == Action::Compute
            && let Operation::Convert { from, .. } = statement.value.operation
        {
            self.offer(|| {
                statement.sort = from;
                statement.value = statement.value.operands.remove(0);
            })?;
        }
        self.statements(&mut statement.body)?;
        self.statements(&mut statement.alternative)?;
        self.expression(&mut statement.value)?;
        self.expression(&mut statement.other)?;
        self.sort(&mut statement.sort)?;
        self.action(&mut statement.action)
    }

    fn action(&mut self, action: &mut Action) -> Walked {
        match action {
            Action::Store(place, manner) => {
                self.prefer(manner, [Manner::Plain])?;
                self.place(place)
            }
            Action::Copy { to, from, .. } => {
                self.place(to)?;
                self.place(from)
            }
            Action::Fill { to, is_volatile, .. } => {
                self.prefer(is_volatile, [false])?;
                self.place(to)
            }
            Action::GuardedLoad(place) => self.place(place),
            Action::Point(object) | Action::CheckedIndex(object) | Action::Checksum(object) => self.object(object),
            Action::StoreElement(element) => self.element(element),
            Action::Call(Calling { callee, is_indirect, object, handling }) => {
                self.prefer(handling, [Handling::None])?;
                self.prefer(is_indirect, [false])?;
                self.prefer(callee, [0, 1, 2])?;
                self.object(object)
            }
            Action::Loop(counting) => {
                self.prefer(&mut counting.shape, [LoopShape::TestedLast, LoopShape::Up])?;
                self.prefer(&mut counting.bits, [64])?;
                self.prefer(&mut counting.start, [0])?;
                self.prefer(&mut counting.step, [1])
            }
            Action::GuardedDivision { is_signed, .. } => self.prefer(is_signed, [false]),
            _ => Ok(()),
        }
    }

    fn expression(&mut self, expression: &mut Expression) -> Walked {
        const SIMPLEST: [Leaf; 5] =
            [Leaf::Parameter(0), Leaf::Parameter(1), Leaf::Constant(0), Leaf::Constant(1), Leaf::Constant(2)];
        self.prefer(expression, SIMPLEST.map(Expression::from))?;
        // Also the operands' operands, since the operation between may be what converts them.
        let mut parts = expression.operands.clone();
        parts.extend(expression.operands.iter().flat_map(|operand| operand.operands.clone()));
        for part in parts {
            self.offer(|| *expression = part)?;
        }
        for operand in &mut expression.operands {
            self.expression(operand)?;
        }
        match &mut expression.operation {
            Operation::Load(place, loaded, manner) => {
                self.prefer(manner, [Manner::Plain])?;
                self.sort(loaded)?;
                self.place(place)
            }
            Operation::LoadElement(element) => self.element(element),
            Operation::Compare(_, operands) | Operation::Convert { from: operands, .. } => self.sort(operands),
            Operation::ComparePointers(_, [left, right]) => {
                if [*left, *right] != [Place::SIMPLEST; 2] {
                    self.offer(|| [*left, *right] = [Place::SIMPLEST; 2])?;
                }
                self.place(right)?;
                self.place(left)
            }
            _ => Ok(()),
        }
    }

    fn sort(&mut self, sort: &mut Sort) -> Walked {
        self.prefer(sort, [Sort::WORD, Sort::Int(32), Sort::F64])
    }

    fn object(&mut self, object: &mut Object) -> Walked {
        self.prefer(object, [Object::Exported, Object::Internal, Object::Slot(0)])
    }

    fn element(&mut self, element: &mut Element) -> Walked {
        self.prefer(&mut element.is_checked, [false])?;
        self.prefer(&mut element.shift, [0])?;
        self.prefer(&mut element.bytes, [4])?;
        self.object(&mut element.object)
    }

    fn place(&mut self, place: &mut Place) -> Walked {
        self.prefer(place, [Place::SIMPLEST])?;
        self.prefer(&mut place.index, [None])?;
        self.prefer(&mut place.offset, [0, 4])?;
        self.object(&mut place.object)
    }
}

/// Makes `main` do what another function did, and removes that.
fn take_over_main(recipe: &mut Recipe, index: usize) {
    let Function { variables, blocks, mut ending, result, result_sort, .. } = recipe.functions.remove(index);
    ending.push(Statement::new(Action::Compute, result_sort, result));
    let main = &mut recipe.functions[0];
    main.variables = variables;
    main.blocks = blocks;
    main.ending = ending;
}

fn merge_last_block(function: &mut Function) {
    if let Some(block) = function.blocks.pop() {
        function.ending.splice(0..0, block.statements);
    }
}

/// Returning a value takes fewer nodes than showing it.
fn return_what_is_shown(function: &mut Function, index: usize) {
    let variable = function.variables.len();
    function.variables.push(Variable { sort: function.result_sort, is_in_memory: false });
    function.ending[index].target = Some(variable);
    function.result = Leaf::Variable(variable).into();
}

/// The statements of a recipe, and a statement for each operation in it.
fn parts(recipe: &Recipe) -> Vec<Statement> {
    let mut parts = Vec::new();
    for function in &recipe.functions {
        for statement in function.statements() {
            parts.push(statement.clone());
        }
        for expression in function.expressions().into_iter().filter(|it| !matches!(it.operation, Operation::Leaf(_))) {
            let parameters = (0..expression.operands.len()).map(|index| Leaf::Parameter(index % 2).into());
            let on_parameters = Expression { operation: expression.operation.clone(), operands: parameters.collect() };
            for value in [&on_parameters, expression] {
                for sort in [Sort::WORD, Sort::F64] {
                    parts.push(Statement::new(Action::Compute, sort, value.clone()));
                }
            }
        }
    }
    parts
}

/// A program of one statement. Its values no longer come the way that they did, so it is tried on further arguments.
fn isolate(recipe: &Recipe, statement: Statement) -> Recipe {
    let main = Function {
        variables: Vec::new(),
        blocks: Vec::new(),
        ending: vec![statement],
        result: Leaf::Parameter(0).into(),
        parameters: vec![Sort::WORD; 2],
        ..recipe.functions[0]
    };
    let mut calls = recipe.calls.clone();
    for first in ARGUMENTS {
        calls.extend(ARGUMENTS.map(|second| [first, second]));
    }
    Recipe { functions: vec![main], is_recursive: false, has_unused_entities: false, calls, ..*recipe }
}

/// The functions, blocks and operations of a recipe, and its statements that do more than show a value.
fn size(recipe: &Recipe) -> usize {
    let mut size = 0;
    for function in &recipe.functions {
        size += 1 + function.blocks.len();
        size += function.statements().iter().filter(|statement| statement.action != Action::Compute).count();
        size += function.expressions().iter().filter(|it| !matches!(it.operation, Operation::Leaf(_))).count();
    }
    size
}
