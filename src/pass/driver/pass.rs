//! A pass: a named function, with what it declares about itself.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use super::checks::{check_before_inner_pass, settle_promises};
use super::run::Run;
use super::settings::{PassOption, Settings};
use crate::ir::{Edit, Rewrite};
use crate::{Error, Result};

type FunctionWork = dyn Fn(&mut Edit<'_>, &Settings) + Send + Sync;
type ProgramWork = dyn Fn(&mut Run<'_>) -> Result<()> + Send + Sync;

#[derive(Clone)]
pub(super) enum Work {
    Function(Arc<FunctionWork>),
    Program(Arc<ProgramWork>),
    /// These passes, until none of them makes a rewrite.
    Repeat(Vec<Pass>),
}

/// A named step of a [`Pipeline`](super::Pipeline).
#[derive(Clone)]
pub struct Pass {
    name: &'static str,
    summary: &'static str,
    rewrites: &'static [Rewrite],
    pub(super) options: Vec<PassOption>,
    pub(super) work: Work,
    pub(super) is_checked: bool,
    pub(super) sees_callees: bool,
    pub(super) may_add_effects: bool,
    pub(super) keeps_promises: bool,
}

/// The [`Pass`](crate::pass::Pass) of a function, named after it: `pass!(loops::peel)` is called `peel`.
///
/// The function takes a `&mut Edit`, a `&mut Edit` and the `&Settings`, or for the whole program a `&mut Run`.
#[macro_export]
macro_rules! pass {
    ($function:path) => {
        $crate::pass::IntoPass::into_pass($function, $crate::pass::Pass::name_in(stringify!($function)))
    };
}

/// The functions that [`pass!`](crate::pass!) takes. `Shape` only tells the three kinds apart.
pub trait IntoPass<Shape> {
    /// The pass that calls this function.
    fn into_pass(self, name: &'static str) -> Pass;
}

impl<F: Fn(&mut Edit<'_>) + Send + Sync + 'static> IntoPass<Edit<'static>> for F {
    fn into_pass(self, name: &'static str) -> Pass {
        Pass::new(name, self)
    }
}

impl<F: Fn(&mut Edit<'_>, &Settings) + Send + Sync + 'static> IntoPass<Settings> for F {
    fn into_pass(self, name: &'static str) -> Pass {
        Pass::with_settings(name, self)
    }
}

impl<F: Fn(&mut Run<'_>) -> Result<()> + Send + Sync + 'static> IntoPass<Run<'static>> for F {
    fn into_pass(self, name: &'static str) -> Pass {
        Pass::on_program(name, self)
    }
}

impl Pass {
    /// The most rounds of a [repeated](Self::repeat) group.
    pub const MOST_ROUNDS: u32 = 32;

    /// The reason with which such a group declines if its last round still makes rewrites.
    pub const UNSETTLED: &str = "does-not-settle";

    fn of(name: &'static str, work: Work) -> Pass {
        Pass {
            name,
            summary: "",
            rewrites: &[],
            options: Vec::new(),
            work,
            is_checked: true,
            sees_callees: true,
            may_add_effects: true,
            keeps_promises: false,
        }
    }

    /// A pass over each function. Callees come first, and it can read their graphs in [`Edit::program`].
    pub fn new(name: &'static str, work: impl Fn(&mut Edit<'_>) + Send + Sync + 'static) -> Pass {
        Pass::with_settings(name, move |g, _| work(g))
    }

    /// A pass over each function that needs its options, or the pipeline's rules or costs.
    pub fn with_settings(name: &'static str, work: impl Fn(&mut Edit<'_>, &Settings) + Send + Sync + 'static) -> Pass {
        Pass::of(name, Work::Function(Arc::new(work)))
    }

    /// A pass over the whole program.
    pub fn on_program(name: &'static str, work: impl Fn(&mut Run<'_>) -> Result<()> + Send + Sync + 'static) -> Pass {
        Pass::of(name, Work::Program(Arc::new(work)))
    }

    /// The step that runs these passes again and again, until a round makes no rewrite or
    /// [`MOST_ROUNDS`](Self::MOST_ROUNDS) are over.
    pub fn repeat(passes: impl IntoIterator<Item = Pass>) -> Pass {
        Pass::of("repeat", Work::Repeat(passes.into_iter().collect()))
    }

    /// The name of the function at a path such as `loops::peel::<4>`.
    #[doc(hidden)]
    pub fn name_in(path: &'static str) -> &'static str {
        let without_generics = path.split('<').next().unwrap_or(path);
        without_generics.rsplit("::").map(str::trim).find(|name| !name.is_empty()).unwrap_or(path)
    }

    /// Says what the pass does and which rewrites it makes, so that [`Pipeline::disable`](super::Pipeline::disable)
    /// knows their names.
    pub fn making(self, rewrites: &'static [Rewrite], summary: &'static str) -> Pass {
        Pass { summary, rewrites, ..self }
    }

    /// Declares an option, which the pass reads with [`Settings::option`]. Only values of the default's type are taken.
    pub fn option<T>(mut self, name: &'static str, default: T, summary: &'static str) -> Pass
    where
        T: Display + FromStr<Err: Display>,
    {
        self.options.push(PassOption::new(name, default, summary));
        self
    }

    /// Gives an option another value.
    pub fn set(mut self, option: &str, value: impl Display) -> Result<Pass> {
        let Some(known) = self.options.iter_mut().find(|known| known.name == option) else {
            let names = self.options.iter().map(|known| format!("{}.{}", self.name, known.name));
            return Err(Error::unknown_name("option", &format!("{}.{option}", self.name), names));
        };
        known.set(&value.to_string())?;
        Ok(self)
    }

    /// Promises that the pass keeps every rule of the IR, and that End keeps each loop that it makes. The driver then
    /// saves the time to check and mend what it leaves, unless the pipeline is verifying.
    pub fn unchecked(self) -> Pass {
        Pass { is_checked: false, ..self }
    }

    /// Promises that the pass looks at no graph but its own. One function can then go through it and its neighbours in
    /// the pipeline while it is in the cache, which is faster.
    pub fn self_contained(self) -> Pass {
        Pass { sees_callees: false, ..self }
    }

    /// Promises that no function does anything afterwards that it could not do before, as an optimisation can. What the
    /// pass `effects` has inferred then stays, and need not be inferred again.
    pub fn adding_no_effects(self) -> Pass {
        Pass { may_add_effects: false, ..self }
    }

    /// Says that the pass replaces values only by equal ones, and lets code run on more paths only by
    /// [`Edit::move_to`]. Without this, a function that the pass changes loses all its [promises](crate::ir::Promises).
    pub fn keeping_promises(self) -> Pass {
        Pass { keeps_promises: true, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One sentence on what it does.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// The rewrites that it has declared.
    pub fn rewrites(&self) -> &'static [Rewrite] {
        self.rewrites
    }

    /// The options that it has declared.
    pub fn options(&self) -> &[PassOption] {
        &self.options
    }

    /// The passes that it repeats, if it is such a group.
    pub fn repeated(&self) -> Option<&[Pass]> {
        match &self.work {
            Work::Repeat(passes) => Some(passes),
            _ => None,
        }
    }

    /// The settings with which it runs, among passes that share these.
    pub(super) fn settings_within(&self, shared: &Settings) -> Settings {
        Settings {
            options: self.options.clone(),
            keeps_promises: self.keeps_promises,
            is_checked: self.is_checked,
            ..shared.clone()
        }
    }

    /// Runs this pass over functions from inside another, with the rules and costs of `settings`. Its rewrites are
    /// counted under its own name. The graph must be valid, and afterwards some handles may be deleted or stale.
    pub fn run_on(&self, g: &mut Edit<'_>, settings: &Settings) {
        settle_promises(g, settings.keeps_promises);
        if settings.is_checked {
            check_before_inner_pass(g);
        }
        g.trust_promises();
        match &self.work {
            Work::Function(work) => {
                let settings = self.settings_within(settings);
                g.run_inner_pass(self.name, |g| work(g, &settings));
                settle_promises(g, self.keeps_promises);
            }
            Work::Repeat(passes) => {
                for _ in 0..Pass::MOST_ROUNDS {
                    let before = g.rewrites_made();
                    for pass in passes {
                        pass.run_on(g, settings);
                    }
                    if g.rewrites_made() == before {
                        return;
                    }
                }
                g.decline(g.end(), Pass::UNSETTLED);
            }
            Work::Program(_) => {
                let detail = format!("`{}` needs the whole program", self.name);
                g.fail_because(g.end(), "only a pass over functions runs inside another", detail);
            }
        }
    }
}

/// As in the text of a pipeline, such as `repeat(gvn,peel(size=9))`.
impl Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inside: Vec<String> = match self.repeated() {
            Some(passes) => passes.iter().map(Pass::to_string).collect(),
            None => {
                let changed = self.options.iter().filter(|option| option.value() != option.default);
                changed.map(|option| format!("{}={}", option.name, option.value())).collect()
            }
        };
        if inside.is_empty() { f.write_str(self.name) } else { write!(f, "{}({})", self.name, inside.join(",")) }
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
