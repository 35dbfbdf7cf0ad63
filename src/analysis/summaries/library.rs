//! What the functions of the C library, and the allocators of C++ and Rust, are known to do.
//!
//! A name counts only for a declaration that has the parameters and the result which the standard gives it.

use crate::ir::{Arguments, CallFlags, Entity, May, Mode, Node, Program, Signature, Summary, View};

/// A parameter or result, with what is done to it if it is a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    /// No result.
    Void,
    /// An integer of any width.
    Int,
    /// An integer as wide as a pointer.
    Size,
    /// A float of any width.
    Float,
    /// A pointer that is only read through.
    In,
    /// The same, of which a copy is returned or stored.
    InKept,
    /// A pointer that is only written through.
    Out,
    /// A pointer that is read and written through.
    InOut,
    /// A pointer with which anything may be done; as a result, any pointer.
    Any,
    /// As a result: null or a new object.
    Fresh,
}

use Item::{Any, Float, Fresh, In, InKept, InOut, Int, Out, Size, Void};

impl Item {
    fn fits(self, mode: Mode, pointer: Mode) -> bool {
        match self {
            Void => false,
            Int => mode.is_int(),
            Size => mode == pointer.as_int(),
            Float => mode.is_float(),
            In | InKept | Out | InOut | Any | Fresh => mode == pointer,
        }
    }
}

/// One row of the table. Any variadic arguments count as [`Any`].
struct Row {
    result: Item,
    params: &'static [Item],
    /// What it may do besides returning.
    effects: May,
}

const NOTHING: May = May::empty();
const ERRNO: May = May::WRITE_ERRNO;
const HEAP: May = May::READ_HIDDEN.union(May::WRITE_HIDDEN);
/// The program can see and change its locale.
const LOCALE: May = May::READ_OTHER;
/// The program may have given a stream its own buffer, or functions of its own.
const STREAM: May = ANYTHING.difference(May::UNWIND);
const ANYTHING: May = May::all().difference(May::RETURN_OLD);

#[rustfmt::skip]
fn row_of_c_function(name: &[u8]) -> Option<Row> {
    let (result, params, effects): (Item, &[Item], May) = match name {
        b"strlen" => (Size, &[In], NOTHING),
        b"strnlen" => (Size, &[In, Size], NOTHING),
        b"strspn" | b"strcspn" => (Size, &[In, In], NOTHING),
        b"strcmp" => (Int, &[In, In], NOTHING),
        b"strncmp" | b"memcmp" | b"bcmp" => (Int, &[In, In, Size], NOTHING),
        b"strchr" | b"strrchr" => (Any, &[InKept, Int], NOTHING),
        b"memchr" | b"memrchr" => (Any, &[InKept, Int, Size], NOTHING),
        b"strstr" | b"strpbrk" => (Any, &[InKept, In], NOTHING),
        b"strcpy" | b"stpcpy" | b"strcat" => (Any, &[Any, In], NOTHING),
        b"strncpy" | b"stpncpy" | b"strncat" | b"memcpy" | b"memmove" => (Any, &[Any, In, Size], NOTHING),
        b"memset" => (Any, &[Any, Int, Size], NOTHING),
        b"abs" | b"labs" | b"llabs" | b"ffs" | b"isdigit" | b"isascii" | b"toascii" => (Int, &[Int], NOTHING),

        b"strcoll" | b"strcasecmp" => (Int, &[In, In], LOCALE),
        b"strncasecmp" => (Int, &[In, In, Size], LOCALE),
        b"atoi" | b"atol" | b"atoll" => (Int, &[In], LOCALE),
        b"atof" => (Float, &[In], LOCALE),
        | b"tolower" | b"toupper" | b"isalnum" | b"isalpha" | b"isblank" | b"iscntrl" | b"isgraph" | b"islower"
        | b"isprint" | b"ispunct" | b"isspace" | b"isupper" | b"isxdigit"
        => (Int, &[Int], LOCALE),
        b"strtol" | b"strtoul" | b"strtoll" | b"strtoull" => (Int, &[InKept, Out, Int], LOCALE | ERRNO),
        b"strtod" | b"strtof" | b"strtold" => (Float, &[InKept, Out], LOCALE | ERRNO),

        b"malloc" => (Fresh, &[Size], HEAP | ERRNO),
        b"calloc" | b"aligned_alloc" => (Fresh, &[Size, Size], HEAP | ERRNO),
        b"realloc" => (Fresh, &[InOut, Size], HEAP | ERRNO),
        b"strdup" => (Fresh, &[In], HEAP | ERRNO),
        b"strndup" => (Fresh, &[In, Size], HEAP | ERRNO),
        b"free" => (Void, &[InOut], HEAP),

        b"printf" | b"puts" | b"scanf" => (Int, &[In], STREAM),
        b"putchar" => (Int, &[Int], STREAM),
        b"fprintf" | b"fscanf" | b"sprintf" => (Int, &[InOut, In], STREAM),
        b"sscanf" => (Int, &[In, In], STREAM),
        b"snprintf" => (Int, &[InOut, Size, In], STREAM),
        b"fputs" => (Int, &[In, InOut], STREAM),
        b"fputc" | b"putc" | b"ungetc" => (Int, &[Int, InOut], STREAM),
        b"fgetc" | b"getc" | b"fflush" | b"feof" | b"ferror" => (Int, &[InOut], STREAM),
        b"fwrite" => (Size, &[In, Size, Size, InOut], STREAM),
        b"fread" => (Size, &[InOut, Size, Size, InOut], STREAM),
        b"qsort" => (Void, &[Any, Size, Size, Any], ANYTHING),
        _ => return None,
    };
    Some(Row { result, params, effects })
}

/// The row of a function of `math.h`, by the name of its form for `double`.
#[rustfmt::skip]
fn row_of_mathematics(name: &[u8]) -> Option<Row> {
    let (params, effects): (&[Item], May) = match name {
        b"fabs" | b"floor" | b"ceil" | b"trunc" | b"round" => (&[Float], NOTHING),
        b"fmin" | b"fmax" | b"copysign" => (&[Float, Float], NOTHING),
        | b"sqrt" | b"cbrt" | b"exp" | b"exp2" | b"expm1" | b"log" | b"log2" | b"log10" | b"log1p" | b"sin" | b"cos"
        | b"tan" | b"asin" | b"acos" | b"atan" | b"sinh" | b"cosh" | b"tanh" | b"asinh" | b"acosh" | b"atanh"
        | b"erf" | b"erfc"
        => (&[Float], ERRNO),
        b"pow" | b"atan2" | b"fmod" | b"remainder" | b"hypot" => (&[Float, Float], ERRNO),
        b"ldexp" | b"scalbn" => (&[Float, Int], ERRNO),
        b"frexp" | b"modf" => (&[Float, Out], NOTHING),
        _ => return None,
    };
    Some(Row { result: Float, params, effects })
}

/// The row of an allocator of C++ or Rust. A program may bring its own, which may do anything besides allocating.
#[rustfmt::skip]
fn row_of_allocator(name: &[u8]) -> Option<Row> {
    let (result, params): (Item, &[Item]) = match without_rust_prefix(name) {
        b"_Znwm" | b"_Znam" | b"_Znwj" | b"_Znaj" => (Fresh, &[Size]),
        b"_ZnwmSt11align_val_t" | b"_ZnamSt11align_val_t" => (Fresh, &[Size, Size]),
        b"_ZdlPv" | b"_ZdaPv" => (Void, &[InOut]),
        b"_ZdlPvm" | b"_ZdaPvm" | b"_ZdlPvj" | b"_ZdaPvj" => (Void, &[InOut, Size]),
        b"_ZdlPvSt11align_val_t" | b"_ZdaPvSt11align_val_t" => (Void, &[InOut, Size]),
        b"_ZdlPvmSt11align_val_t" | b"_ZdaPvmSt11align_val_t" => (Void, &[InOut, Size, Size]),
        b"__rust_alloc" | b"__rust_alloc_zeroed" => (Fresh, &[Size, Size]),
        b"__rust_realloc" => (Fresh, &[InOut, Size, Size, Size]),
        b"__rust_dealloc" => (Void, &[InOut, Size, Size]),
        _ => return None,
    };
    Some(Row { result, params, effects: ANYTHING })
}

/// Newer compilers mangle the names of Rust's allocator, as in `_RNvCs.._7___rustc12___rust_alloc`.
fn without_rust_prefix(name: &[u8]) -> &[u8] {
    const CRATE: &[u8] = b"7___rustc";
    let Some(at) = name.starts_with(b"_RNvC").then(|| memchr::memmem::find(name, CRATE)).flatten() else { return name };
    let item = &name[at + CRATE.len()..];
    let digits = item.iter().take_while(|byte| byte.is_ascii_digit()).count();
    item[digits..].strip_prefix(b"_").unwrap_or(name)
}

fn row_of_library(name: &[u8]) -> Option<Row> {
    let for_double = name.strip_suffix(b"f").or(name.strip_suffix(b"l"));
    row_of_c_function(name).or_else(|| row_of_mathematics(name)).or_else(|| row_of_mathematics(for_double?))
}

impl Row {
    fn fits(&self, signature: &Signature, pointer: Mode) -> bool {
        let fits_result = match *signature.results {
            [] => self.result == Void,
            [result] => self.result.fits(result.mode, pointer),
            _ => false,
        };
        let mut params = self.params.iter().zip(&signature.params);
        fits_result
            && self.params.len() == signature.params.len()
            && params.all(|(item, param)| item.fits(param.mode, pointer) && param.by_value.is_none())
    }

    fn summary(&self, is_variadic: bool) -> Summary {
        let rest = if is_variadic { Arguments::from_place(self.params.len()) } else { Arguments::NONE };
        let mut summary = Summary { possible: self.effects | May::RETURN, read: rest, written: rest, captured: rest };
        summary.possible.set(May::RETURN_OLD, self.result != Fresh);
        for (place, item) in self.params.iter().enumerate() {
            if matches!(item, In | InKept | InOut | Any) {
                summary.read = summary.read.with(place);
            }
            if matches!(item, Out | InOut | Any) {
                summary.written = summary.written.with(place);
            }
            if matches!(item, InKept | Any) {
                summary.captured = summary.captured.with(place);
            }
        }
        summary
    }
}

/// The row of a declared function, whatever its flags say.
fn row_of(program: &Program, function: Entity, table: fn(&[u8]) -> Option<Row>) -> Option<Row> {
    let signature = program.signature(function).filter(|_| !program.is_defined(function))?;
    let row = table(program[function].name.as_bytes())?;
    row.fits(signature, program.context().target().pointer).then_some(row)
}

/// What a declared function is known to do by its name; [`Summary::UNKNOWN`] for any other entity.
pub fn library_summary(program: &Program, function: Entity) -> Summary {
    let Some(signature) = program.signature(function) else { return Summary::UNKNOWN };
    // `operator new` is always declared as no builtin, and its row holds for any replacement.
    let mut row = row_of(program, function, row_of_allocator);
    if row.is_none() && !signature.flags.contains(CallFlags::NO_BUILTIN) {
        row = row_of(program, function, row_of_library);
    }
    row.map_or(Summary::UNKNOWN, |row| row.summary(signature.fixed.is_some()))
}

/// The name of the library function that a Call calls, if a pass may do by other means what that is specified to do.
pub fn library_call(g: View<'_>, call: Node) -> Option<&[u8]> {
    let program = g.program();
    let callee = g.callee(call).filter(|&callee| !program.is_defined(callee))?;
    let flags = g.call_flags(call);
    let is_forbidden =
        (flags | g.signature().flags).contains(CallFlags::NO_BUILTIN) && !flags.contains(CallFlags::BUILTIN);
    if is_forbidden || flags.intersects(CallFlags::MUST_TAIL | CallFlags::STRICT_FP) || !g.is_summarised_call(call) {
        return None;
    }
    row_of(program, callee, row_of_library).or_else(|| row_of(program, callee, row_of_allocator))?;
    Some(without_rust_prefix(program[callee].name.as_bytes()))
}

/// The row of a call of an allocator that may be left out.
fn row_of_heap_call(g: View<'_>, call: Node) -> Option<Row> {
    let name = library_call(g, call)?;
    row_of_allocator(name).or_else(|| row_of_c_function(name).filter(|row| row.effects - ERRNO == HEAP))
}

/// Does this Call only allocate an object, so that it may be left out together with the calls that free that?
pub fn allocates(g: View<'_>, call: Node) -> bool {
    row_of_heap_call(g, call).is_some_and(|row| row.result == Fresh && !row.params.contains(&InOut))
}

/// The pointer to the object that this Call frees, if that is all that it does.
pub fn frees(g: View<'_>, call: Node) -> Option<Node> {
    let row = row_of_heap_call(g, call)?;
    (row.result == Void).then(|| g.arg(call, 0))
}
