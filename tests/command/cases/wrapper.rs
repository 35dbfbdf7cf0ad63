fn main() {
    println!("{}", library::thrice(std::env::args().count() as i32 + 13));
}

// Cargo's wrapper makes libraries of each kind and executables, and the code in them is ours.
// RUN: mkdir -p src library/src; cp $F src/main.rs; export CARGO_TARGET_DIR=$PWD/target
// RUN: printf '[package]\nname="app"\nedition="2021"\n[dependencies]\nlibrary.path="library"\n[workspace]\n[profile.release]\nlto=true\npanic="abort"\n' >Cargo.toml
// RUN: printf '[package]\nname="library"\nedition="2021"\n[lib]\ncrate-type=["rlib","cdylib","staticlib"]\n' >library/Cargo.toml
// RUN: echo 'fn hidden_step(x: i32) -> i32 { x.wrapping_mul(3) } #[no_mangle] pub extern "C" fn c_thrice(x: i32) -> i32 { thrice(x) } #[inline(never)] pub fn thrice(x: i32) -> i32 { hidden_step(x) }' >library/src/lib.rs
// RUN: build() { RUSTC_WRAPPER=irscope cargo build -q --workspace "$@"; }
// RUN: symbols() { nm target/debug/$1 >said 2>/dev/null; says thrice; }
// RUN: IRSCOPE_REPORTS=$PWD/reports build; prints 42 target/debug/app
// RUN: for file in app liblibrary.so liblibrary.a; do symbols $file; lacks hidden_step; done
// RUN: irscope stats reports -o all.json; says app::main all.json; says library::hidden_step all.json
// RUN: cargo clean -q; IRSCOPE_FLAGS='-p none' build; symbols app; says hidden_step
// RUN: build --release; prints 42 target/release/app
// RUN: prints 42 irscope run Cargo.toml --native --whole-program
