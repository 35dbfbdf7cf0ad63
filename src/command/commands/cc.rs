//! `cc` and `c++`: standing in for the compiler of a build.
//!
//! Each C or C++ source goes through clang's front end, the pipeline and clang's back end. All else is left to clang:
//! preprocessing, assembling, linking, and questions about its version.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::build_unit::{self, status_of};
use crate::Result;
use crate::command::extensions::Extensions;
use crate::command::overlap::Claims;
use crate::command::session::Session;
use crate::command::{messages, output};
use crate::toolchain::{self, CommandLine, Compilation, Language, Product, Scratch, Tool, Word};

/// With one of these flags, clang makes no code.
const WITHOUT_CODE: [&str; 10] =
    ["-E", "-M", "-MM", "-fsyntax-only", "-###", "--version", "--help", "--analyze", "--precompile", "-dumpversion"];

/// With one of these, the compiler writes notes on the blocks of the source, which an optimised program no longer has.
const FOR_GCOV: [&str; 4] = ["--coverage", "-coverage", "-ftest-coverage", "-fprofile-arcs"];

/// The beginnings of the flags for which clang writes further files on its own work, and names them after its output.
const FOR_SIDE_FILES: [&str; 4] = ["-save-temps", "-fstack-usage", "-ftime-trace", "-fsave-optimization-record"];

/// The folders in which build systems try the compiler out.
const PROBE_FOLDERS: [&str; 4] = ["CMakeTmp", "CMakeScratch", "CompilerId", "meson-private"];

/// `driver` is the language that the command is named after.
pub fn cc(driver: Language, words: &[OsString], extensions: &Extensions) -> Result<ExitCode> {
    let mut line = CommandLine::parse(words, Path::new("."))?;
    let input_count = line.words.iter().filter(|word| matches!(word, Word::Input { .. })).count();
    let links = !line.has(&["-c", "-S"]);
    let has_source = line.words.iter().any(|word| SourceFile::of(word).is_some());
    if !has_source && line.words.iter().any(is_header) {
        // A precompiled header must be made at the level at which our front end will use it.
        return status_of(driver.tool().command()?.arg("-O2").args(words.iter().filter(|word| *word != "-O0")));
    }
    // Clang has the right words for one output of several inputs.
    let is_wrong = !links && input_count > 1 && line.has(&["-o"]);
    if !has_source || is_wrong || line.has(&WITHOUT_CODE) || line.has_prefix(&["-print-", "--print-"]) {
        return status_of(driver.tool().command()?.args(words));
    }
    if line.has(&FOR_GCOV) {
        messages::say("warning: irscope leaves a build for gcov to the compiler");
        return status_of(driver.tool().command()?.args(words));
    }
    let is_for_side_file = |word: &mut Word| FOR_SIDE_FILES.iter().any(|start| word.name().starts_with(start));
    for flag in line.words.extract_if(.., is_for_side_file) {
        messages::say(format_args!("warning: irscope ignores `{}`", flag.name()));
    }

    let call = Call { driver, line, session: build_unit::session(extensions)? };
    if links { call.compile_and_link() } else { call.compile_only() }
}

fn is_header(word: &Word) -> bool {
    match word {
        Word::Input { language: Some(language), .. } => language.as_encoded_bytes().ends_with(b"-header"),
        Word::Input { path, .. } => {
            path.extension().is_some_and(|extension| extension.as_encoded_bytes().starts_with(b"h"))
        }
        Word::Flag { .. } => false,
    }
}

/// An input that is C or C++.
struct SourceFile<'a> {
    path: &'a Path,
    /// The value of `-x`.
    language: Option<&'a OsString>,
}

impl<'a> SourceFile<'a> {
    fn of(word: &'a Word) -> Option<SourceFile<'a>> {
        let Word::Input { path, language } = word else { return None };
        Language::for_clang(path, language.as_deref())?;
        Some(SourceFile { path, language: language.as_ref() })
    }

    /// The file in the working folder that is named after the source.
    fn named_with(&self, extension: &str) -> PathBuf {
        Path::new(self.path.file_name().unwrap_or_default()).with_extension(extension)
    }

    fn language_flags(&self) -> Vec<OsString> {
        self.language.map_or(Vec::new(), |language| vec!["-x".into(), language.clone()])
    }

    /// Is this a configure script's test of the compiler, and no part of the project?
    fn is_probe(&self, product: &Path) -> bool {
        let product = std::path::absolute(product).unwrap_or_default();
        let is_probe_folder = |folder: &str| PROBE_FOLDERS.iter().any(|name| folder.starts_with(name));
        self.path.file_stem().is_some_and(|stem| stem == "conftest")
            || [self.path, &product].contains(&Path::new("/dev/null"))
            || product.iter().any(|folder| is_probe_folder(&folder.to_string_lossy()))
    }
}

/// One call of the compiler.
struct Call<'e> {
    driver: Language,
    line: CommandLine,
    session: Session<'e>,
}

impl Call<'_> {
    fn output(&self) -> Option<PathBuf> {
        self.line.value("-o").map(PathBuf::from)
    }

    /// `-c` or `-S`: a file for each input.
    fn compile_only(&self) -> Result<ExitCode> {
        let product = if self.line.has(&["-S"]) { Product::Assembly } else { Product::Object };
        let extension = match (product, self.line.has(&["-emit-llvm"])) {
            (Product::Assembly, true) => "ll",
            (Product::Assembly, false) => "s",
            (_, true) => "bc",
            (_, false) => "o",
        };
        let mut other_inputs = Vec::new();
        for word in &self.line.words {
            if let Some(source) = SourceFile::of(word) {
                let path = self.output().unwrap_or(source.named_with(extension));
                let code = self.compile(&source, product, &path)?;
                output::write_bytes(Some(&path), code)?;
            } else if let Word::Input { .. } = word {
                other_inputs.extend(word.spelt());
            }
        }
        if other_inputs.is_empty() {
            return Ok(ExitCode::SUCCESS);
        }
        status_of(self.driver.tool().command()?.args(self.line.flags(|_| true)).args(other_inputs))
    }

    /// The sources become temporary objects, which take their places in clang's call of the linker.
    fn compile_and_link(&self) -> Result<ExitCode> {
        let scratch = Scratch::folder()?;
        let executable = self.output().unwrap_or("a.out".into());
        let mut linker = self.driver.tool().command()?;
        for (place, word) in self.line.words.iter().enumerate() {
            let Some(source) = SourceFile::of(word) else {
                linker.args(word.spelt());
                continue;
            };
            let object = scratch.path().join(format!("{place}-{}", source.named_with("o").display()));
            output::write_bytes(Some(&object), self.compile(&source, Product::Object, &executable)?)?;
            linker.arg(object);
        }
        status_of(linker.arg("-Qunused-arguments"))
    }

    /// The code of one source. `result` is the file that the user gets in the end.
    fn compile(&self, source: &SourceFile<'_>, product: Product, result: &Path) -> Result<Vec<u8>> {
        let mut claims = Claims::default();
        claims.read(source.path)?;
        claims.write("-o", Some(result))?;

        let report = if source.is_probe(result) { None } else { build_unit::report_path(source.path, result)? };
        let flags = self.front_end_flags(source, report.is_some());
        let front_end = Compilation { language: self.driver, file: source.path.into(), folder: ".".into(), flags };
        let text = front_end.llvm_text()?;

        let back_end_flags = self.line.flags(|name| name != "-O0" && !name.starts_with("-M"));
        let name = source.path.display().to_string();
        let Some(mut program) = build_unit::optimise(&self.session, &name, text, report.as_deref())? else {
            return self.compile_without_us(source, product);
        };
        program.preamble.line_tables &= self.line.wants_debug_information();
        toolchain::compile(&program, product, &back_end_flags)
    }

    /// The front end has run once, and has given its warnings and written the dependency file.
    fn compile_without_us(&self, source: &SourceFile<'_>, product: Product) -> Result<Vec<u8>> {
        let mut clang = self.driver.tool().command()?;
        clang.args(self.line.flags(|name| name != "-o" && !name.starts_with("-M") && !name.starts_with("-Wp,-M")));
        clang.args(["-w", if product == Product::Assembly { "-S" } else { "-c" }, "-o", "-"]);
        Tool::output_of(clang.args(source.language_flags()).arg(source.path))
    }

    fn front_end_flags(&self, source: &SourceFile<'_>, is_reported: bool) -> Vec<OsString> {
        // The pipeline says how much is optimised, so `-O0` must not mark the functions.
        let mut flags = self.line.flags(|name| !["-o", "-c", "-S", "-O0"].contains(&name));
        flags.extend(self.dependency_flags(source));
        // Line tables are all the debug information that we keep, and a report needs them for its positions.
        let needs_lines = is_reported || self.line.wants_debug_information();
        flags.push(if needs_lines { "-gline-tables-only" } else { "-g0" }.into());
        flags.extend(source.language_flags());
        flags
    }

    /// Clang names a dependency file and its target after the output, which is a pipe here, so we must do that.
    fn dependency_flags(&self, source: &SourceFile<'_>) -> Vec<OsString> {
        let mut flags = Vec::new();
        let names_file = self.line.has(&["-MF"]) || self.line.has_prefix(&["-Wp,-MD,", "-Wp,-MMD,"]);
        if !self.line.has(&["-MD", "-MMD"]) && !self.line.has_prefix(&["-Wp,-MD", "-Wp,-MMD"]) {
            return flags;
        }
        let target = self.output().unwrap_or(source.named_with("o"));
        if !names_file {
            flags.extend(["-MF".into(), target.with_extension("d").into()]);
        }
        if !self.line.has(&["-MT", "-MQ"]) {
            flags.extend(["-MQ".into(), target.into()]);
        }
        flags
    }
}
