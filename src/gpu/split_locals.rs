//! Rewrites a shader so that none of its local variables is an array or a struct.
//!
//! naga gives every array and struct an explicit memory layout. From SPIR-V 1.5 on, a local variable may not have one
//! (VUID-StandaloneSpirv-None-10684), and some drivers crash on it: <https://github.com/gfx-rs/wgpu/issues/7696>.
//! Each such variable becomes one variable for each scalar or vector in it, which is the first thing that a driver
//! would do with it anyway.

use wgpu::naga::{
    self, ArraySize, BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, Range, ScalarKind,
    Span, Statement, SwitchCase, SwitchValue, Type, TypeInner, UniqueArena,
};

type Value = Handle<Expression>;

/// What an expression of the old function stands for in the new one.
#[derive(Clone)]
enum Term {
    /// An expression that is there as it was.
    Plain(Value),
    /// A pointer to an array or a struct that has been split, with a pointer for each part.
    Parts(Handle<Type>, Vec<Self>),
    /// One of several pointers, chosen at run time by an unsigned index.
    Choice(Value, Vec<Self>),
}

/// Builds the new function while it walks the old one.
struct Rewriter<'a> {
    types: &'a UniqueArena<Type>,
    old: &'a Function,
    new: Function,
    /// For each expression of the old function, once it has been reached.
    terms: Vec<Option<Term>>,
    /// For each local variable of the old function.
    variables: Vec<Term>,
    /// The statements so far of the block that is being rewritten.
    block: Block,
}

fn part_types(ty: &Type) -> Option<Vec<Handle<Type>>> {
    match &ty.inner {
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => Some(vec![*base; length.get() as usize]),
        TypeInner::Struct { members, .. } => Some(members.iter().map(|member| member.ty).collect()),
        _ => None,
    }
}

/// The expressions that `expression` is computed from. It knows the kinds that our shaders use.
fn operands(expression: &mut Expression) -> Vec<&mut Value> {
    use Expression as E;
    match expression {
        E::Compose { components, .. } => components.iter_mut().collect(),
        E::AccessIndex { base: only, .. }
        | E::Splat { value: only, .. }
        | E::Swizzle { vector: only, .. }
        | E::Load { pointer: only }
        | E::Unary { expr: only, .. }
        | E::Derivative { expr: only, .. }
        | E::Relational { argument: only, .. }
        | E::As { expr: only, .. }
        | E::ArrayLength(only) => vec![only],
        E::Access { base: first, index: second } | E::Binary { left: first, right: second, .. } => vec![first, second],
        E::Select { condition, accept, reject } => vec![condition, accept, reject],
        E::Math { arg, arg1, arg2, arg3, .. } => [arg].into_iter().chain(arg1).chain(arg2).chain(arg3).collect(),
        E::ImageLoad { image, coordinate, array_index, sample, level } => {
            [image, coordinate].into_iter().chain(array_index).chain(sample).chain(level).collect()
        }
        E::ImageSample { image, sampler, coordinate, array_index, offset, level, .. } => {
            let levels = match level {
                naga::SampleLevel::Exact(level) | naga::SampleLevel::Bias(level) => vec![level],
                naga::SampleLevel::Gradient { x, y } => vec![x, y],
                naga::SampleLevel::Auto | naga::SampleLevel::Zero => Vec::new(),
            };
            [image, sampler, coordinate].into_iter().chain(array_index).chain(offset).chain(levels).collect()
        }
        E::ImageQuery { image, query: naga::ImageQuery::Size { level } } => [image].into_iter().chain(level).collect(),
        E::ImageQuery { image, .. } => vec![image],
        E::Literal(_) | E::Constant(_) | E::ZeroValue(_) | E::FunctionArgument(_) | E::GlobalVariable(_) => Vec::new(),
        E::CallResult(_) | E::AtomicResult { .. } | E::SubgroupOperationResult { .. } => Vec::new(),
        other => panic!("split_locals.rs must be taught the operands of {other:?}"),
    }
}

/// The expressions that a statement names, apart from those in its blocks.
fn arguments(statement: &mut Statement) -> Vec<&mut Value> {
    use Statement as S;
    match statement {
        S::If { condition: only, .. } | S::Switch { selector: only, .. } => vec![only],
        S::Loop { break_if: perhaps, .. } | S::Return { value: perhaps } => perhaps.iter_mut().collect(),
        S::ImageStore { image, coordinate, array_index, value } => {
            [image, coordinate, value].into_iter().chain(array_index).collect()
        }
        S::Atomic { pointer, value, result, fun } => {
            assert!(!matches!(fun, naga::AtomicFunction::Exchange { .. }), "split_locals.rs must be taught exchanges");
            [pointer, value].into_iter().chain(result).collect()
        }
        S::Call { arguments, result, .. } => arguments.iter_mut().chain(result).collect(),
        S::SubgroupGather { mode: naga::GatherMode::Shuffle(lane), argument, result } => vec![lane, argument, result],
        S::SubgroupCollectiveOperation { argument, result, .. } => vec![argument, result],
        S::Block(_) | S::Break | S::Continue | S::Kill | S::ControlBarrier(_) | S::MemoryBarrier(_) => Vec::new(),
        other => panic!("split_locals.rs must be taught the arguments of {other:?}"),
    }
}

fn blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

impl Rewriter<'_> {
    /// Adds an expression, and has it evaluated here if it is of a kind that needs that.
    fn add(&mut self, expression: Expression) -> Value {
        let is_result = matches!(
            expression,
            Expression::CallResult(_) | Expression::AtomicResult { .. } | Expression::SubgroupOperationResult { .. }
        );
        let needs_emit = !is_result && !expression.needs_pre_emit();
        let value = self.new.expressions.append(expression, Span::UNDEFINED);
        if needs_emit {
            self.block.push(Statement::Emit(Range::new_from_bounds(value, value)), Span::UNDEFINED);
        }
        value
    }

    fn declare(&mut self, ty: Handle<Type>) -> Term {
        if let Some(parts) = part_types(&self.types[ty]) {
            return Term::Parts(ty, parts.into_iter().map(|part| self.declare(part)).collect());
        }
        let variable = self.new.local_variables.append(LocalVariable { name: None, ty, init: None }, Span::UNDEFINED);
        Term::Plain(self.add(Expression::LocalVariable(variable)))
    }

    /// The part of `base` at a constant index.
    fn part(&mut self, base: &Term, index: u32) -> Term {
        match base {
            Term::Plain(base) => Term::Plain(self.add(Expression::AccessIndex { base: *base, index })),
            Term::Parts(_, parts) => parts[index as usize].clone(),
            Term::Choice(by, options) => Term::Choice(*by, options.iter().map(|it| self.part(it, index)).collect()),
        }
    }

    /// The element of `base` at an index that is known only at run time.
    fn element(&mut self, base: &Term, index: Value) -> Term {
        match base {
            Term::Plain(base) => Term::Plain(self.add(Expression::Access { base: *base, index })),
            Term::Parts(_, parts) => {
                let unsigned = self.add(Expression::As { expr: index, kind: ScalarKind::Uint, convert: Some(4) });
                Term::Choice(unsigned, parts.clone())
            }
            Term::Choice(by, options) => Term::Choice(*by, options.iter().map(|it| self.element(it, index)).collect()),
        }
    }

    /// The type and the number of parts, if `pointer` is to something that has been split.
    fn split_type(pointer: &Term) -> Option<(Handle<Type>, u32)> {
        match pointer {
            Term::Plain(_) => None,
            Term::Parts(ty, parts) => Some((*ty, parts.len() as u32)),
            Term::Choice(_, options) => Self::split_type(&options[0]),
        }
    }

    fn load(&mut self, pointer: &Term) -> Value {
        if let Some((ty, count)) = Self::split_type(pointer) {
            let parts: Vec<Term> = (0..count).map(|index| self.part(pointer, index)).collect();
            let components = parts.iter().map(|part| self.load(part)).collect();
            return self.add(Expression::Compose { ty, components });
        }
        match pointer {
            Term::Plain(pointer) => self.add(Expression::Load { pointer: *pointer }),
            Term::Choice(index, options) => {
                let mut chosen = self.load(&options[0]);
                for (number, option) in (1..).zip(&options[1..]) {
                    let right = self.add(Expression::Literal(Literal::U32(number)));
                    let condition = self.add(Expression::Binary { op: BinaryOperator::Equal, left: *index, right });
                    let accept = self.load(option);
                    chosen = self.add(Expression::Select { condition, accept, reject: chosen });
                }
                chosen
            }
            Term::Parts(..) => unreachable!("parts have a split type"),
        }
    }

    fn store(&mut self, pointer: &Term, value: Value) {
        match pointer {
            Term::Plain(pointer) => self.block.push(Statement::Store { pointer: *pointer, value }, Span::UNDEFINED),
            Term::Parts(_, parts) => {
                for (index, part) in (0..).zip(parts) {
                    let value = self.add(Expression::AccessIndex { base: value, index });
                    self.store(part, value);
                }
            }
            Term::Choice(index, options) => {
                let mut cases = Vec::new();
                for (number, option) in (0..).zip(options) {
                    let body = self.in_new_block(|rewriter| rewriter.store(option, value));
                    let value = if number == 0 { SwitchValue::Default } else { SwitchValue::U32(number) };
                    cases.push(SwitchCase { value, body, fall_through: false });
                }
                self.block.push(Statement::Switch { selector: *index, cases }, Span::UNDEFINED);
            }
        }
    }

    fn term(&mut self, old: Value) -> Term {
        if let Some(known) = &self.terms[old.index()] {
            return known.clone();
        }
        let term = match self.old.expressions[old].clone() {
            Expression::LocalVariable(variable) => self.variables[variable.index()].clone(),
            Expression::AccessIndex { base, index } => {
                let base = self.term(base);
                self.part(&base, index)
            }
            Expression::Access { base, index } => {
                let (base, index) = (self.term(base), self.value(index));
                self.element(&base, index)
            }
            Expression::Load { pointer } => {
                let pointer = self.term(pointer);
                Term::Plain(self.load(&pointer))
            }
            mut other => {
                for operand in operands(&mut other) {
                    *operand = self.value(*operand);
                }
                Term::Plain(self.add(other))
            }
        };
        self.terms[old.index()] = Some(term.clone());
        term
    }

    fn value(&mut self, old: Value) -> Value {
        match self.term(old) {
            Term::Plain(value) => value,
            _ => panic!("a shader may not pass on a pointer to a local array or struct"),
        }
    }

    fn in_new_block(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.block);
        write(self);
        std::mem::replace(&mut self.block, outer)
    }

    fn rewrite(&mut self, statements: &Block) {
        for statement in statements.iter() {
            match statement.clone() {
                Statement::Emit(values) => {
                    for value in values {
                        self.term(value);
                    }
                }
                Statement::Store { pointer, value } => {
                    let (pointer, value) = (self.term(pointer), self.value(value));
                    self.store(&pointer, value);
                }
                mut other => {
                    // The blocks come first, since a loop's last condition is evaluated in one of them.
                    for block in blocks(&mut other) {
                        *block = self.in_new_block(|rewriter| rewriter.rewrite(block));
                    }
                    for argument in arguments(&mut other) {
                        *argument = self.value(*argument);
                    }
                    self.block.push(other, Span::UNDEFINED);
                }
            }
        }
    }
}

fn split_in_function(function: &mut Function, types: &UniqueArena<Type>) {
    if function.local_variables.iter().all(|(_, variable)| part_types(&types[variable.ty]).is_none()) {
        return;
    }
    let Function { name, arguments, result, diagnostic_filter_leaf, .. } = function.clone();
    let mut rewriter = Rewriter {
        types,
        old: function,
        new: Function { name, arguments, result, diagnostic_filter_leaf, ..Function::default() },
        terms: vec![None; function.expressions.len()],
        variables: Vec::new(),
        block: Block::new(),
    };
    for (_, variable) in function.local_variables.iter() {
        let pointer = rewriter.declare(variable.ty);
        if let Some(first_value) = variable.init {
            let first_value = rewriter.value(first_value);
            rewriter.store(&pointer, first_value);
        }
        rewriter.variables.push(pointer);
    }
    rewriter.rewrite(&function.body);
    *function = Function { body: rewriter.block, ..rewriter.new };
}

/// Parses one of our own shaders, and splits its local arrays and structs.
///
/// A shader must index an array at run time only if that array is a `var`. For a `let` or a `const`, naga would make
/// a local array of its own. `shader_tests.rs` finds any that is left.
pub fn parse_and_split(source: &str) -> naga::Module {
    let parsed = naga::front::wgsl::parse_str(source);
    let mut module = parsed.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    for (_, function) in module.functions.iter_mut() {
        split_in_function(function, &module.types);
    }
    for entry_point in &mut module.entry_points {
        split_in_function(&mut entry_point.function, &module.types);
    }
    module
}
