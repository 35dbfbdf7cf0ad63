//! Whole processes: `cargo bench --bench command -- [opt] [commands] [growth]`.
//!
//! `opt` compares us with LLVM's `opt` on each `.ll` file of `$CORPUS` (default `target/corpus`), `commands` compares
//! each command with a plain `stats` on the largest, and `growth` compares awkward inputs with ten times as much.

mod common;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const IRSCOPE: &str = env!("CARGO_BIN_EXE_irscope");
const LIGHT: &str = "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg";
const LATER: &str =
    "sroa,reassociate,gvn,instcombine<no-verify-fixpoint>,dse,loop-mssa(licm),loop(loop-reduce),adce,simplifycfg";

/// The best seconds and the megabytes of each command. They take turns, so that noise hits all alike.
fn measure(folder: &Path, rounds: usize, commands: &[(&str, String)]) -> Vec<(f64, f64)> {
    let mut best = vec![(f64::INFINITY, 0.0); commands.len()];
    for ((program, words), index) in (0..rounds).flat_map(|_| commands.iter().zip(0..)) {
        let start = Instant::now();
        let mut command = Command::new("/usr/bin/time");
        let status = command
            .args(["-f", "%M", "-o", "peak", program])
            .args(words.split(' '))
            .current_dir(folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        assert!(status.expect("GNU time is installed").success(), "{program} {words} failed");
        let seconds = start.elapsed().as_secs_f64().min(best[index].0);
        best[index] =
            (seconds, std::fs::read_to_string(folder.join("peak")).unwrap().trim().parse::<f64>().unwrap() / 1024.0);
    }
    best
}

/// The files of the corpus, the largest last.
fn corpus() -> Vec<PathBuf> {
    let folder = PathBuf::from(std::env::var_os("CORPUS").unwrap_or("target/corpus".into()));
    let files = folder.read_dir().expect("$CORPUS is a folder of .ll files").map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = files.filter(|file| file.extension().is_some_and(|it| it == "ll")).collect();
    files.sort_by_key(|file| file.metadata().unwrap().len());
    files
}

fn against_opt(folder: &Path) {
    let opt = format!("opt-{}", std::env::var("LLVM_VERSION").unwrap_or("22".into()));
    let peers = [
        ("none", "no-op-module".into()),
        ("light", format!("function({LIGHT})")),
        ("default", format!("function({LIGHT},tailcallelim),cgscc(inline),function({LATER}),globaldce")),
    ];
    println!("With statistics        opt s   ours s   1 thread  2 threads   memory");
    for file in corpus() {
        std::fs::copy(&file, folder.join("in.ll")).unwrap();
        for (pipeline, peer) in &peers {
            let ours = |threads| (IRSCOPE, format!("opt in.ll -p {pipeline} -j {threads} -o out.ll --stats out.json"));
            let all = measure(
                folder,
                3,
                &[(&opt, format!("-S -disable-verify -passes={peer} in.ll -o out.ll")), ours(1), ours(2)],
            );
            let (name, [theirs, one, two]) =
                (file.file_stem().unwrap().to_string_lossy(), [0, 1, 2].map(|at| all[at].0));
            println!(
                "{name:<10} {pipeline:<8} {theirs:8.3} {one:8.3} {:9.1}x {:9.1}x {:8.2}",
                theirs / one,
                theirs / two,
                all[1].1 / all[0].1
            );
        }
    }
}

fn commands(folder: &Path) {
    std::fs::copy(corpus().last().unwrap(), folder.join("in.ll")).unwrap();
    let commands = [
        "stats in.ll",
        "stats in.ll -o a.json",
        "stats in.ll --per-pass -o a.csv",
        "stats in.ll --dump-after scalars",
        "stats in.ll --dump-after all",
        "explain in.ll -f main",
        "diff a.json a.json",
        "stats in.ll --trace t.jsonl --trace-kind rewrite_begun",
        "stats in.ll --trace t.jsonl",
        "stats in.ll --timeline t.json",
        "stats in.ll --shapes",
        "stats a.json a.json",
        "report in.ll -o a.html",
        "bisect in.ll --test true",
    ];
    let all = measure(folder, 3, &commands.map(|words| (IRSCOPE, words.to_owned())));
    commands
        .iter()
        .zip(&all)
        .for_each(|(words, (seconds, _))| println!("{words:<56} {seconds:6.3} s {:5.1}x", seconds / all[0].0));
}

fn growth(folder: &Path) {
    println!("Shape         parts        s       MB   against a tenth: time  memory");
    for (shape, size) in common::SHAPES {
        let command = |size: usize| {
            std::fs::write(folder.join(format!("{size}.ll")), common::generate(shape, size)).unwrap();
            (IRSCOPE, format!("opt {size}.ll -j 1 -o out.ll --stats out.json"))
        };
        let [small, large] = measure(folder, 7, &[command(size / 10), command(size)])[..] else { return };
        println!(
            "{shape:<10} {size:8} {:8.3} {:8.0} {:23.1} {:7.1}",
            large.0,
            large.1,
            large.0 / small.0,
            large.1 / small.1
        );
    }
}

fn main() {
    let (folder, wanted) =
        (tempfile::tempdir().unwrap(), Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-'))));
    for (name, part) in [("opt", against_opt as fn(&Path)), ("commands", commands), ("growth", growth)] {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            part(folder.path());
        }
    }
}
