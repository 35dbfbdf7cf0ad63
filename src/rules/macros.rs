//! The notation for rules.

/// Defines a constant slice of [`Rule`](crate::rules::Rule)s, each written as its equation.
///
/// ```
/// use irscope::prelude::*;
///
/// rules! { MY_RULES for Int:
///     /// The Or counts each set bit once; the And adds the shared bits a second time.
///     "and-plus-or": Add(And(x, y), Or(x, y)) => Add(x, y);
///     "mul-pow2": Mul(x, Const(c)) if let Some(k) = c.exact_log2() => Shl(x, Const(k));
/// }
///
/// check_rules(MY_RULES);
/// ```
///
/// - Operations are the variants of [`Form`](crate::rules::Form), and the pure ops that [`op!`](crate::op!) defines.
///   The matcher tries both orders of the operands of a commutative one.
/// - A name matches any node, and the same node if it is repeated. In Rust code it is an
///   [`Operand`](crate::rules::Operand).
/// - `Const(c)` binds a [`Value`](crate::ir::Value), and `Const(0)` matches that integer. In a result, `Const` takes a
///   `Value`, or a number that gets the mode of its place.
/// - After `if` come conditions and `let` patterns, separated by commas.
///
/// Where a matched inner node has other users, the rule fires only if the graph does not grow.
#[macro_export]
macro_rules! rules {
    ($($(#[$doc:meta])* $visibility:vis $set:ident for $family:ident: $(
        $(#[doc = $why:literal])*
        $name:literal: $head:ident $([$test:ident])? ($($args:tt)*)
        $(if $($(let $binding:pat =)? $guard:expr),+)?
        => $result:ident $([$result_test:expr])? $(($($result_args:tt)*))?;
    )*)?) => {$(
        $(#[$doc])*
        $visibility const $set: &[$crate::rules::Rule] = &[$($crate::rules::Rule {
            rewrite: $crate::ir::Rewrite::new(
                $name,
                $crate::ir::Kind::Algebraic,
                concat!(
                    stringify!($head), $(stringify!([$test]),)? stringify!(($($args)*)),
                    $(" ", stringify!(if $($(let $binding =)? $guard),+),)?
                    " => ", stringify!($result), $(stringify!([$result_test]),)? $(stringify!(($($result_args)*)))?
                ),
            ),
            family: $crate::rules::Family::$family,
            pattern: $crate::rule_part!(pattern $head $([$test])? ($($args)*)),
            result: |bindings| {
                $crate::rule_part!(bind bindings $head $([$test])? ($($args)*));
                $($($crate::rule_part!(guard $(let $binding =)? $guard);)+)?
                Some($crate::rule_part!(term $result $([$result_test])? $(($($result_args)*))?))
            },
        }),*];
    )?};
}

/// The parts of [`rules!`] that follow the nesting of an equation. The first word says which part is wanted: the
/// `pattern` of the left side, the statements that `bind` its names, a `guard`, or the `term` of the right side.
#[doc(hidden)]
#[macro_export]
macro_rules! rule_part {
    (pattern Const($name:ident)) => { $crate::rules::Pattern::Const(stringify!($name)) };
    (pattern Const($value:expr)) => { $crate::rules::Pattern::Literal($value) };
    (pattern $name:ident) => { $crate::rules::Pattern::Any(stringify!($name)) };
    (pattern $form:ident $([$test:ident])? ($($head:ident $([$inner:ident])? $(($($args:tt)*))?),*)) => {
        $crate::rules::Pattern::Form {
            form: $crate::rule_part!(form $form $($head)*),
            comparison: stringify!($($test)?),
            operands: &[$($crate::rule_part!(pattern $head $([$inner])? $(($($args)*))?)),*],
        }
    };
    (form $form:ident $($operand:ident)*) => {
        const {
            // A built-in name is found here, and any other where the rule stands.
            #[allow(unused_imports)]
            use $crate::rules::operations::*;
            let form = <$form as $crate::rules::Operation>::FORM;
            let operands: &[&str] = &[$(stringify!($operand)),*];
            assert!(form.may_take(operands.len()), "wrong number of operands in a rule");
            form
        }
    };

    (bind $bindings:ident Const($name:ident)) => {
        #[allow(unused_variables)]
        let $name = $bindings.value(stringify!($name));
    };
    (bind $bindings:ident Const($value:expr)) => { let _ = $bindings; };
    (bind $bindings:ident $name:ident) => {
        #[allow(unused_variables)]
        let $name = $bindings.operand(stringify!($name));
    };
    (bind $bindings:ident $form:ident $([$test:ident])? ($($head:ident $([$inner:ident])? $(($($args:tt)*))?),*)) => {
        $(
            #[allow(unused_variables)]
            let $test = $bindings.comparison(stringify!($test));
        )?
        $($crate::rule_part!(bind $bindings $head $([$inner])? $(($($args)*))?);)*
    };

    (guard let $binding:pat = $value:expr) => {
        #[allow(clippy::question_mark, reason = "the pattern is any that the rule has")]
        let $binding = $value else { return None };
    };
    (guard $holds:expr) => { let true = $holds else { return None }; };

    (term Const($value:expr)) => { $crate::rules::Term::from($value) };
    (term $name:ident) => { $crate::rules::Term::from($name) };
    (term Cmp[$test:expr]($($head:ident $([$inner:expr])? $(($($args:tt)*))?),*)) => {
        $crate::rules::Term::Cmp($test, Box::new([$($crate::rule_part!(term $head $([$inner])? $(($($args)*))?)),*]))
    };
    (term $form:ident($($head:ident $([$inner:expr])? $(($($args:tt)*))?),*)) => {
        $crate::rules::Term::Form(
            $crate::rule_part!(form $form $($head)*),
            vec![$($crate::rule_part!(term $head $([$inner])? $(($($args)*))?)),*],
        )
    };
}
