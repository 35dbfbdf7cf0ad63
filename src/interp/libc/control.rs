//! Leaving a function or the program: `exit`, `abort`, `assert`, signals, `setjmp`, and the guards of C++ statics.

use super::call::{Call, CallBack, NOTHING, Outcome, Table, number, truth, word};
use super::process::{ExitHandler, Process};
use crate::interp::memory::Memory;
use crate::interp::stop::Stop;
use crate::ir::Mode;

pub(super) const FUNCTIONS: Table = &[
    ("exit", exit),
    ("_Exit _exit", |c| Err(Stop::Exit(c.int(0)? as i32))),
    ("quick_exit", quick_exit),
    ("atexit", |c| register(c, 0)),
    ("__cxa_atexit __cxa_thread_atexit", |c| register(c, c.word(1)?)),
    ("at_quick_exit", at_quick_exit),
    ("abort __stack_chk_fail __cxa_pure_virtual _ZSt9terminatev", abort),
    ("__assert_fail", assert_fail),
    ("signal __sysv_signal", signal),
    ("raise", |c| raise(c, c.int(0)?)),
    ("setjmp _setjmp __sigsetjmp sigsetjmp", setjmp),
    ("longjmp _longjmp siglongjmp", |c| Err(Stop::LongJump { buffer: c.word(0)?, value: c.int(1)? as i32 })),
    ("__cxa_guard_acquire", |c| truth(c.process.memory.load(c.word(0)?, Mode::I8)?.is_zero())),
    ("__cxa_guard_release", guard_release),
    ("__cxa_guard_abort", |_| NOTHING),
];

const ABORT_SIGNAL: i64 = 6;
const DEFAULT_HANDLER: u64 = 0;
const IGNORING_HANDLER: u64 = 1;

/// Calls the destructors and what `atexit` has registered. A handler may register more.
pub(in crate::interp) fn run_exit_handlers<'p>(
    process: &mut Process<'p>,
    call_back: &mut CallBack<'_, 'p>,
) -> Result<(), Stop> {
    while let Some(handler) = process.exit_handlers.pop() {
        let argument = process.memory.pointer(handler.argument);
        call_back(process, handler.function, &[argument])?;
    }
    Ok(())
}

/// The handlers run before any function is left, since they may use its locals.
fn exit(c: &mut Call) -> Outcome {
    run_exit_handlers(c.process, c.call_back)?;
    Err(Stop::Exit(c.int(0)? as i32))
}

fn quick_exit(c: &mut Call) -> Outcome {
    c.process.exit_handlers = std::mem::take(&mut c.process.quick_exit_handlers);
    exit(c)
}

fn register(c: &mut Call, argument: u64) -> Outcome {
    let function = c.word(0)?;
    push_handler(&mut c.process.exit_handlers, ExitHandler { function, argument })
}

fn at_quick_exit(c: &mut Call) -> Outcome {
    let function = c.word(0)?;
    push_handler(&mut c.process.quick_exit_handlers, ExitHandler { function, argument: 0 })
}

fn push_handler(handlers: &mut Vec<ExitHandler>, handler: ExitHandler) -> Outcome {
    const MOST_HANDLERS: usize = 1 << 20;
    if handlers.len() >= MOST_HANDLERS {
        return Err(Stop::OutOfMemory);
    }
    handlers.push(handler);
    number(0)
}

fn abort(c: &mut Call) -> Outcome {
    raise(c, ABORT_SIGNAL)?;
    Err(Stop::Aborted)
}

fn assert_fail(c: &mut Call) -> Outcome {
    let line = format!(":{}: ", c.int(2)?);
    let message = [c.text(1)?, line.as_bytes(), c.text(3)?, b": Assertion `", c.text(0)?, b"' failed.\n"].concat();
    c.process.write(c.process.stderr, &message)?;
    abort(c)
}

fn signal(c: &mut Call) -> Outcome {
    let signal = c.int(0)?;
    let handler = c.word(1)?;
    word(c.process.signal_handlers.insert(signal, handler).unwrap_or(DEFAULT_HANDLER))
}

fn raise(c: &mut Call, signal: i64) -> Outcome {
    match c.process.signal_handlers.get(&signal).copied().unwrap_or(DEFAULT_HANDLER) {
        DEFAULT_HANDLER => return Err(Stop::Aborted),
        IGNORING_HANDLER => {}
        handler => {
            c.call(handler, &[(signal as i32).into()])?;
        }
    }
    number(0)
}

/// What a `jmp_buf` holds: where the caller of `setjmp` stood.
pub(in crate::interp) struct JumpPoint {
    pub serial: u64,
    pub step: usize,
    pub objects: usize,
}

impl JumpPoint {
    pub fn read(memory: &Memory, buffer: u64) -> Result<JumpPoint, Stop> {
        let field = |index: u64| memory.load(buffer.wrapping_add(8 * index), Mode::I64).map(|it| it.bits() as u64);
        Ok(JumpPoint { serial: field(0)?, step: field(1)? as usize, objects: field(2)? as usize })
    }
}

fn setjmp(c: &mut Call) -> Outcome {
    let buffer = c.word(0)?;
    for (index, field) in (0..).zip([c.caller.serial, c.caller.step, c.caller.objects]) {
        c.memory().store(buffer.wrapping_add(8 * index), field.cast_signed().into())?;
    }
    number(0)
}

fn guard_release(c: &mut Call) -> Outcome {
    let guard = c.word(0)?;
    c.memory().put(guard, &[1])?;
    NOTHING
}
