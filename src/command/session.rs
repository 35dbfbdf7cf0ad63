//! What the commands that run a pipeline share: its set-up, and the way from the inputs to an optimised program.

use std::io;
use std::path::{Path, PathBuf};

use super::arguments::{Common, Execution, Optimising};
use super::choice::{self, Choice};
use super::extensions::{Extensions, SharedDumper};
use super::input::{Inputs, Request};
use super::overlap::Claims;
use super::watch::{self, Watch};
use super::{formats, messages};
use crate::Result;
use crate::analysis::dataflow::FactSource;
use crate::format::{Format, Source, link, text};
use crate::ir::{Definition, Entity, Hooks, Linkage, Program};
use crate::pass::{Outcome, Pipeline};

/// More threads than this only cost time.
const MOST_THREADS: usize = 256;

pub struct Session<'e> {
    pub extensions: &'e Extensions,
    pub options: Common,
    pub pipeline: Pipeline,
    /// The functions of `--function`.
    pub choice: Choice,
    /// The analyses of `--facts`.
    pub analyses: Vec<FactSource>,
    /// The function that will be called from outside, besides `main`.
    entry: Option<String>,
    claims: Claims,
}

impl<'e> Session<'e> {
    /// Checks the names in the options, and starts the threads.
    pub fn new(options: Common, extensions: &'e Extensions) -> Result<Session<'e>> {
        let threads = options.optimising.jobs.map_or(0, |jobs| jobs.get().min(MOST_THREADS));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
        pool.build_global().map_err(io::Error::other)?;

        watch::check_names(&options.watching, extensions)?;
        let analyses = options.watching.facts.iter().map(|name| extensions.analysis(name)).collect::<Result<_>>()?;
        Ok(Session {
            extensions,
            pipeline: pipeline(&options.optimising, extensions)?,
            choice: Choice::new(&options.function),
            analyses,
            entry: None,
            claims: Claims::default(),
            options,
        })
    }

    /// The units that some paths stand for.
    pub fn gather(&self, paths: &[PathBuf]) -> Result<Inputs> {
        self.gather_without(paths, None)
    }

    /// The same, but a folder of reports does not stand for the `merged_report` in it.
    pub fn gather_without(&self, paths: &[PathBuf], merged_report: Option<&Path>) -> Result<Inputs> {
        let program = self.options.linking.program.as_deref();
        Inputs::gather(&Request { paths, flags: &self.options.flags, program, merged_report })
    }

    /// Keeps the watching options from replacing any of the command's other files.
    pub fn protect(&mut self, mut claims: Claims) -> Result<()> {
        claims.write_if_given("--trace", self.options.watching.trace.as_deref())?;
        claims.write_if_given("--timeline", self.options.watching.timeline.as_deref())?;
        self.claims = claims;
        Ok(())
    }

    /// Gathers the inputs of a program that is to be run, and checks that `-o` and `--stats` destroy nothing.
    pub fn prepare_to_run(
        &mut self,
        execution: &Execution,
        output: Option<&Path>,
        stats: Option<&Path>,
    ) -> Result<Inputs> {
        self.entry = Some(execution.entry.clone());
        let inputs = self.gather(&execution.inputs)?;
        let mut claims = inputs.claims()?;
        // The program may read standard input, and the files that its arguments name.
        claims.read(Path::new("-"))?;
        for file in execution.arguments.iter().map(Path::new).filter(|path| path.is_file()) {
            claims.read(file)?;
        }
        claims.write("-o", output)?;
        claims.write_if_given("--stats", stats)?;
        self.protect(claims)?;
        Ok(inputs)
    }

    /// The dumper of a format for graphs, which shows the analyses of `--facts`.
    pub fn graph_dumper(&self, format: &str) -> SharedDumper {
        formats::graph_dumper(self.extensions, format, &self.analyses)
    }

    /// Compiles and links the inputs, and reads all but the bodies of the functions.
    pub fn open(&self, inputs: &Inputs, hooks: impl Hooks) -> Result<Source<'static>> {
        let mut source = self.open_units(&inputs.name(), inputs.compile()?, hooks)?;
        source.program.preamble.line_tables &= inputs.units.iter().any(|unit| unit.keeps_lines);
        Ok(source)
    }

    /// Links units that are compiled already.
    pub fn open_units(&self, name: &str, mut units: Vec<link::Unit>, mut hooks: impl Hooks) -> Result<Source<'static>> {
        let ops = &self.extensions.ops;
        let mut source = if units.len() == 1 && units[0].format == Format::Text {
            // Only our own format can name the own ops, and it does not hold their evaluators.
            let unit = units.remove(0);
            text::open_with_ops(&unit.file, unit.text, ops, &mut hooks)?
        } else {
            link::open(name, units, &mut hooks)?
        };
        for op in ops {
            if source.program.context().op_named(&op.name).is_none() {
                source.program.register_op(op.clone(), &mut hooks)?;
            }
        }
        // The pipeline must not remove the entry, even if it is local to the program.
        let entry = self.entry.as_ref().and_then(|name| choice::only_function(&source.program, name).ok());
        if let Some(entry) = entry
            && source.program[entry].is_discardable()
        {
            source.program.update(entry, |global| global.linkage = Linkage::External)?;
        }
        if self.options.linking.whole_program {
            self.internalize(&mut source, entry)?;
        }
        Ok(source)
    }

    fn internalize(&self, source: &mut Source<'_>, entry: Option<Entity>) -> Result<()> {
        let entry = entry.map(|entry| source.program[entry].name.clone());
        let exports = Choice::new(&self.options.linking.export);
        exports.check("export", source.program.globals().map(|(_, global)| global.name.to_string()))?;
        link::internalize(source, |name| exports.has(&name.to_string()) || entry.as_ref() == Some(name))?;
        Ok(())
    }

    /// The functions of `--function` in a program. It fails, with a suggestion, if a glob matches no function that has
    /// a body, and no alias.
    pub fn chosen_in(&self, source: &Source<'_>) -> Result<Choice> {
        let program = &source.program;
        let functions = source.bodies.functions().iter().map(|&function| &program[function]);
        let aliases = program.globals().map(|(_, it)| it).filter(|it| matches!(it.definition, Definition::Alias(_)));
        self.choice.check("function", functions.chain(aliases).map(|global| global.name.to_string()))?;
        Ok(self.choice.in_program(program))
    }

    /// Reads the bodies, and runs the pipeline under `hooks` and every observer that the user has asked for.
    pub fn optimise(&self, source: Source<'_>, hooks: impl Hooks) -> Result<Program> {
        let name = source.bodies.file().to_owned();
        let (program, outcome) = if self.is_observed() {
            let choice = self.choice.in_program(&source.program);
            self.observe(&choice, |observers| self.pipeline.read_and_run(source, (hooks, observers)))?
        } else {
            self.pipeline.read_and_run(source, hooks)?
        };
        tell(&name, &outcome);
        Ok(program)
    }

    /// Does that without an observer, and writes the program as LLVM assembly.
    pub fn optimise_and_write(&self, source: Source<'_>, out: impl io::Write) -> Result<()> {
        let name = source.bodies.file().to_owned();
        tell(&name, &self.pipeline.read_run_and_write(source, out)?);
        Ok(())
    }

    /// Like [`optimise`](Self::optimise), for a program that is needed again as it is.
    pub fn optimise_copy(&self, name: &str, program: &Program, hooks: impl Hooks) -> Result<Program> {
        let mut copy = program.clone();
        let choice = self.choice.in_program(program);
        let outcome = self.observe(&choice, |observers| self.pipeline.run(&mut copy, (hooks, observers)))?;
        tell(name, &outcome);
        Ok(copy)
    }

    /// Does an option or an own command add an observer?
    pub fn is_observed(&self) -> bool {
        self.options.watching.is_on() || !self.extensions.observers.is_empty()
    }

    fn observe<T>(&self, choice: &Choice, work: impl FnOnce(&mut dyn Hooks) -> Result<T>) -> Result<T> {
        let options = &self.options.watching;
        let dumper = self.graph_dumper(&options.dump_format);
        let watch = Watch { options, choice, dumper, claims: &self.claims };
        let mut own: Vec<_> = self.extensions.observers.iter().map(|make| make()).collect();
        let own_hooks: Vec<&mut dyn Hooks> = own.iter_mut().map(|observer| &mut **observer as _).collect();

        let result = watch.over(|watchers| work(&mut (watchers, own_hooks)))?;
        for observer in own {
            let text = observer.to_string();
            if !text.is_empty() {
                messages::say(text.trim_end());
            }
        }
        Ok(result)
    }
}

fn pipeline(options: &Optimising, extensions: &Extensions) -> Result<Pipeline> {
    let mut pipeline = extensions.pipeline(&options.pipeline)?.verifying(options.verify);
    for (option, value) in options.inliner_settings() {
        // The short forms are also taken with a pipeline that has no inliner.
        if let Ok(changed) = pipeline.clone().set(option, value) {
            pipeline = changed;
        }
    }
    for name in &options.disable {
        // The name may be that of an own pass or rewrite which this pipeline does not have.
        extensions.everything().disable(name)?;
        pipeline = pipeline.skip(name);
    }
    for setting in &options.set {
        pipeline = pipeline.set(&setting.option, &setting.value)?;
    }
    Ok(pipeline)
}

/// Tells the user what the pipeline has done that they might not expect.
fn tell(name: &str, outcome: &Outcome) {
    if outcome.unmarked > 0 {
        messages::say(format_args!(
            "note: {name}: removed `optnone` and `noinline`, which clang adds at -O0, from {} functions",
            outcome.unmarked
        ));
    }
}
