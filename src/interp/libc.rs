//! The part of the C library that the interpreter provides.

use super::printf::format;
use super::{Host, Stop};
use crate::ir::{Mode, Value};

type Outcome = Result<Option<Value>, Stop>;

/// No string is longer.
const WHOLE: u64 = u64::MAX;

impl Host<'_> {
    fn word(&self, index: usize) -> Result<u64, Stop> {
        self.argument(index).map(|value| value.bits() as u64)
    }

    fn text(&self, index: usize, limit: u64) -> Result<Vec<u8>, Stop> {
        Ok(self.memory.string(self.word(index)?, limit)?.to_vec())
    }

    fn print(&mut self, text: &[u8]) -> Outcome {
        self.output.write_all(text).map_err(|error| Stop::Output(error.kind()))?;
        number(text.len() as i64)
    }

    /// Writes a string at the first argument, `skipped` bytes on, and gives that argument.
    fn put(&mut self, skipped: usize, text: &[u8]) -> Outcome {
        self.memory.put_string(self.word(0)?.wrapping_add(skipped as u64), text)?;
        self.argument(0).map(Some)
    }

    /// The address of a place in the first argument, or null.
    fn found(&self, place: Option<usize>) -> Outcome {
        let start = self.word(0)?;
        number(place.map_or(0, |place| start + place as u64) as i64)
    }

    fn allocate(&mut self, size: Option<u64>, content: &[u8]) -> Outcome {
        let Some(address) = size.and_then(|size| self.memory.allocate(size).ok()) else { return number(0) };
        self.memory.write(address, content.len() as u64)?.copy_from_slice(content);
        number(address as i64)
    }

    /// Computes in `f64`, and rounds to the mode of the first argument.
    fn math(&self, function: impl Fn(f64, f64) -> f64) -> Outcome {
        let x = self.argument(0)?;
        let result =
            function(x.to_f64(), self.arguments.get(1).filter(|y| y.mode().is_float()).map_or(0.0, |y| y.to_f64()));
        Ok(Some(if x.mode() == Mode::F32 { (result as f32).into() } else { result.into() }))
    }
}

fn number(value: i64) -> Outcome {
    Ok(Some(value.into()))
}

fn difference(a: &[u8], b: &[u8]) -> Outcome {
    let byte = |text: &[u8], at: usize| i64::from(text.get(at).copied().unwrap_or(0));
    number(
        (0..a.len().max(b.len())).map(|at| byte(a, at) - byte(b, at)).find(|&difference| difference != 0).unwrap_or(0),
    )
}

macro_rules! libc {
    (|$h:ident| $($($name:literal)|+ => $body:expr,)*) => {
        /// The functions of the C library that every [`Interpreter`](super::Interpreter) provides.
        pub const LIBC: &[&str] = &[$($($name),+),*];

        /// Calls the function of this name, if there is one.
        pub(super) fn call(name: &[u8], $h: &mut Host<'_>) -> Option<Outcome> {
            let function: fn(&mut Host<'_>) -> Outcome = match str::from_utf8(name).ok()? {
                $($($name)|+ => |#[allow(unused_variables)] $h| $body,)*
                _ => return None,
            };
            Some(function($h))
        }
    };
}

libc! { |h|
    "printf" => h.print(&format(h, 0)?),
    "sprintf" => {
        let text = format(h, 1)?;
        h.put(0, &text).and(number(text.len() as i64))
    },
    "snprintf" => {
        let text = format(h, 2)?;
        if let Some(room) = h.word(1)?.checked_sub(1) {
            h.put(0, &text[..text.len().min(room as usize)])?;
        }
        number(text.len() as i64)
    },
    "puts" => h.print(&[h.text(0, WHOLE)?, vec![b'\n']].concat()),
    "putchar" => h.print(&[h.word(0)? as u8]).and(number(h.word(0)? as i64 & 0xFF)),
    "fflush" => number(0),
    "exit" | "_Exit" => Err(Stop::Exit(h.word(0)? as i32)),
    "abort" => Err(Stop::Unreachable),
    "malloc" => h.allocate(Some(h.word(0)?), &[]),
    "calloc" => h.allocate(h.word(0)?.checked_mul(h.word(1)?), &[]),
    "realloc" => {
        let (old, size) = (h.word(0)?, h.word(1)?);
        let content = h.memory.rest(old);
        let new = h.allocate(Some(size), &Vec::from(&content[..content.len().min(size as usize)]))?;
        if old != 0 && new.is_some_and(|new| !new.is_zero()) {
            h.memory.free(old)?;
        }
        Ok(new)
    },
    "free" => if h.word(0)? == 0 { Ok(None) } else { h.memory.free(h.word(0)?).map(|_| None) },
    "memcpy" | "memmove" => h.memory.copy(h.word(0)?, h.word(1)?, h.word(2)?).and(h.argument(0).map(Some)),
    "memset" => {
        let byte = h.word(1)? as u8;
        h.memory.write(h.word(0)?, h.word(2)?)?.fill(byte);
        h.argument(0).map(Some)
    },
    "memcmp" | "bcmp" => difference(h.memory.read(h.word(0)?, h.word(2)?)?, h.memory.read(h.word(1)?, h.word(2)?)?),
    "memchr" => h.found(memchr::memchr(h.word(1)? as u8, h.memory.read(h.word(0)?, h.word(2)?)?)),
    "strlen" => number(h.memory.string(h.word(0)?, WHOLE)?.len() as i64),
    "strcmp" => difference(&h.text(0, WHOLE)?, &h.text(1, WHOLE)?),
    "strncmp" => difference(&h.text(0, h.word(2)?)?, &h.text(1, h.word(2)?)?),
    "strcpy" => h.put(0, &h.text(1, WHOLE)?),
    "strncpy" => {
        let (text, size) = (h.text(1, h.word(2)?)?, h.word(2)?);
        let room = h.memory.write(h.word(0)?, size)?;
        room.fill(0);
        room[..text.len()].copy_from_slice(&text);
        h.argument(0).map(Some)
    },
    "strcat" => h.put(h.text(0, WHOLE)?.len(), &h.text(1, WHOLE)?),
    "strncat" => h.put(h.text(0, WHOLE)?.len(), &h.text(1, h.word(2)?)?),
    "strdup" => {
        let text = h.text(0, WHOLE)?;
        h.allocate(Some(text.len() as u64 + 1), &text)
    },
    "strchr" => h.found(memchr::memchr(h.word(1)? as u8, &[h.text(0, WHOLE)?, vec![0]].concat())),
    "strrchr" => h.found(memchr::memrchr(h.word(1)? as u8, &[h.text(0, WHOLE)?, vec![0]].concat())),
    "strstr" => h.found(memchr::memmem::find(&h.text(0, WHOLE)?, &h.text(1, WHOLE)?)),
    "atoi" | "atol" => {
        let text = h.text(0, WHOLE)?;
        let text = text.trim_ascii_start();
        let digits = text.iter().skip(usize::from(matches!(text, [b'+' | b'-', ..]))).take_while(|digit| digit.is_ascii_digit());
        let magnitude = digits.fold(0i64, |sum, digit| sum.wrapping_mul(10).wrapping_add((digit - b'0').into()));
        number(if text.starts_with(b"-") { magnitude.wrapping_neg() } else { magnitude })
    },
    "abs" | "labs" | "llabs" => number(h.argument(0)?.signed().unsigned_abs() as i64),
    "sqrt" | "sqrtf" => h.math(|x, _| x.sqrt()),
    "fabs" | "fabsf" => h.math(|x, _| x.abs()),
    "floor" | "floorf" => h.math(|x, _| x.floor()),
    "ceil" | "ceilf" => h.math(|x, _| x.ceil()),
    "round" | "roundf" => h.math(|x, _| x.round()),
    "trunc" | "truncf" => h.math(|x, _| x.trunc()),
    "sin" | "sinf" => h.math(|x, _| x.sin()),
    "cos" | "cosf" => h.math(|x, _| x.cos()),
    "tan" | "tanf" => h.math(|x, _| x.tan()),
    "atan" | "atanf" => h.math(|x, _| x.atan()),
    "exp" | "expf" => h.math(|x, _| x.exp()),
    "log" | "logf" => h.math(|x, _| x.ln()),
    "log2" | "log2f" => h.math(|x, _| x.log2()),
    "log10" | "log10f" => h.math(|x, _| x.log10()),
    "atan2" | "atan2f" => h.math(f64::atan2),
    "pow" | "powf" => h.math(f64::powf),
    "fmod" | "fmodf" => h.math(|x, y| x % y),
    "fmin" | "fminf" => h.math(f64::min),
    "fmax" | "fmaxf" => h.math(f64::max),
}
