//! `malloc` and its like, and the `new` and `delete` of C++.

use super::call::{Call, NOTHING, Outcome, Table, number, word};
use super::errno;
use crate::interp::memory::Origin;
use crate::interp::stop::Stop;

pub(super) const FUNCTIONS: Table = &[
    ("malloc _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwjRKSt9nothrow_t _ZnajRKSt9nothrow_t", |c| {
        allocate(c, c.word(0)?, 1)
    }),
    ("calloc", |c| allocate(c, c.word(0)?.saturating_mul(c.word(1)?), 1)),
    ("aligned_alloc", |c| allocate(c, c.word(1)?, c.word(0)?)),
    ("realloc", realloc),
    ("free free_sized free_aligned_sized", free),
    ("_Znwm _Znam _Znwj _Znaj", |c| new(c, 1)),
    ("_ZnwmSt11align_val_t _ZnamSt11align_val_t _ZnwjSt11align_val_t _ZnajSt11align_val_t", |c| new(c, c.word(1)?)),
    ("_ZdlPv _ZdaPv _ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj _ZdlPvRKSt9nothrow_t _ZdaPvRKSt9nothrow_t", free),
    ("_ZdlPvSt11align_val_t _ZdaPvSt11align_val_t _ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t", free),
    ("_ZdlPvjSt11align_val_t _ZdaPvjSt11align_val_t", free),
];

fn create(c: &mut Call, size: u64, align: u64) -> Option<u64> {
    let align = u32::try_from(align).ok().filter(|align| align.is_power_of_two())?;
    c.memory().create(size, align, Origin::Heap).ok()
}

fn allocate(c: &mut Call, size: u64, align: u64) -> Outcome {
    match create(c, size, align) {
        Some(address) => word(address),
        None => c.fail(errno::NO_MEMORY, 0),
    }
}

/// There is no `std::bad_alloc` to throw, so a failure stops the run.
fn new(c: &mut Call, align: u64) -> Outcome {
    word(create(c, c.word(0)?, align).ok_or(Stop::OutOfMemory)?)
}

fn free(c: &mut Call) -> Outcome {
    let address = c.word(0)?;
    if address != 0 {
        c.memory().free(address)?;
    }
    NOTHING
}

/// The object always moves, so that a pointer to the old one is caught.
fn realloc(c: &mut Call) -> Outcome {
    let old = c.word(0)?;
    let size = c.word(1)?;
    if old == 0 {
        return allocate(c, size, 1);
    }
    if size == 0 {
        c.memory().free(old)?;
        return number(0);
    }
    let Some(new) = create(c, size, 1) else { return c.fail(errno::NO_MEMORY, 0) };
    let content = c.memory().free(old)?;
    c.memory().put(new, &content[..content.len().min(size as usize)])?;
    word(new)
}
