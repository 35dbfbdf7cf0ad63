//! Whole processes: `cargo bench --bench command -- [opt] [commands] [growth]`.
//!
//! `opt` compares us with LLVM's `opt` on each `.ll` file of `$CORPUS` (default `target/corpus`), `commands` compares
//! each command with a plain `stats` on the largest, and `growth` compares awkward inputs with ten times as much.

mod common;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

const IRSCOPE: &str = env!("CARGO_BIN_EXE_irscope");

/// Each of our pipelines, and the arguments that make `opt` do the like.
const PEERS: [(&str, &str); 3] = [
    ("none", "-passes=no-op-module"),
    ("light", "-passes=function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)"),
    ("default", "-O2 -vectorize-loops=false -vectorize-slp=false"),
];

/// The first is the yardstick of the others.
const COMMANDS: [&str; 17] = [
    "stats in.ll",
    "stats in.ll -o a.json",
    "stats in.ll --per-pass -o a.csv",
    "stats in.ll --dump-after scalars",
    "stats in.ll --dump-after all",
    "explain in.ll -f main",
    "opt in.ll -o out.ll --stats b.json --remarks",
    "dump in.ll -f main",
    "dump in.ll --calls",
    "diff a.json a.json",
    "stats in.ll --trace t.jsonl --trace-kind rewrite_begun",
    "stats in.ll --trace t.jsonl",
    "stats in.ll --timeline t.json",
    "stats in.ll --shapes",
    "stats a.json a.json",
    "report in.ll -o a.html",
    "bisect in.ll --test true",
];

struct Job {
    program: String,
    arguments: String,
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

impl Job {
    fn ours(arguments: &str) -> Job {
        Job { program: IRSCOPE.to_owned(), arguments: arguments.to_owned() }
    }

    fn run(&self, folder: &Path) -> Cost {
        let mut command = Command::new("/usr/bin/time");
        command.args(["-f", "%M", "-o", "peak", &self.program]).args(self.arguments.split(' '));
        command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());

        let start = Instant::now();
        let status = command.status().expect("GNU time is installed");
        let seconds = start.elapsed().as_secs_f64();
        assert!(status.success(), "{} {} failed", self.program, self.arguments);
        let kilobytes: f64 = fs::read_to_string(folder.join("peak")).unwrap().trim().parse().unwrap();
        Cost { seconds, megabytes: kilobytes / 1024.0 }
    }
}

/// The fastest run of each job. They take turns, so that noise hits all alike.
fn measure<const N: usize>(folder: &Path, rounds: usize, jobs: [Job; N]) -> [Cost; N] {
    let mut fastest = [Cost { seconds: f64::INFINITY, megabytes: 0.0 }; N];
    for _ in 0..rounds {
        for (job, best) in jobs.iter().zip(&mut fastest) {
            let cost = job.run(folder);
            if cost.seconds < best.seconds {
                *best = cost;
            }
        }
    }
    fastest
}

/// The files of the corpus, the largest last.
fn corpus() -> Vec<PathBuf> {
    let folder = PathBuf::from(env::var_os("CORPUS").unwrap_or("target/corpus".into()));
    let entries = folder.read_dir().expect("$CORPUS is a folder of .ll files");
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "ll"));
    files.sort_by_key(|file| file.metadata().unwrap().len());
    files
}

fn against_opt(folder: &Path) {
    let opt = format!("opt-{}", env::var("LLVM_VERSION").unwrap_or("22".into()));
    println!("Times as fast          opt s   ours s  1 thread  2 threads  no statistics   memory");
    for file in corpus() {
        fs::copy(&file, folder.join("in.ll")).unwrap();
        let name = file.file_stem().unwrap().to_string_lossy();
        for (pipeline, passes) in PEERS {
            let arguments = format!("-S -disable-verify {passes} in.ll -o out.ll");
            let peer = Job { program: opt.clone(), arguments };
            let ours = |options: &str| Job::ours(&format!("opt in.ll -p {pipeline} -o out.ll {options}"));
            let jobs = [peer, ours("-j 1 --stats out.json"), ours("-j 2 --stats out.json"), ours("-j 1")];
            let [theirs, serial, parallel, plain] = measure(folder, 7, jobs);
            println!(
                "{name:<10} {pipeline:<8} {:8.3} {:8.3} {:9.1} {:10.1} {:14.1} {:8.2}",
                theirs.seconds,
                serial.seconds,
                theirs.seconds / serial.seconds,
                theirs.seconds / parallel.seconds,
                theirs.seconds / plain.seconds,
                serial.megabytes / theirs.megabytes
            );
        }
    }
}

fn commands(folder: &Path) {
    fs::copy(corpus().last().unwrap(), folder.join("in.ll")).unwrap();
    let costs = measure(folder, 3, COMMANDS.map(Job::ours));
    let yardstick = costs[0].seconds;
    for (arguments, Cost { seconds, .. }) in COMMANDS.iter().zip(costs) {
        println!("{arguments:<56} {seconds:6.3} s {:5.1}x", seconds / yardstick);
    }
}

fn growth(folder: &Path) {
    println!("Shape         parts        s       MB   against a tenth: time  memory");
    for (shape, size) in common::SHAPES {
        let job = |size: usize| {
            fs::write(folder.join(format!("{size}.ll")), common::generate(shape, size)).unwrap();
            Job::ours(&format!("opt {size}.ll -j 1 -o out.ll --stats out.json"))
        };
        let [small, large] = measure(folder, 7, [job(size / 10), job(size)]);
        println!(
            "{shape:<10} {size:8} {:8.3} {:8.0} {:23.1} {:7.1}",
            large.seconds,
            large.megabytes,
            large.seconds / small.seconds,
            large.megabytes / small.megabytes
        );
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let wanted: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |part: &str| wanted.is_empty() || wanted.iter().any(|word| word == part);
    if is_wanted("opt") {
        against_opt(folder.path());
    }
    if is_wanted("commands") {
        commands(folder.path());
    }
    if is_wanted("growth") {
        growth(folder.path());
    }
}
