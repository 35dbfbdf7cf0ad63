//! `<math.h>` for `float` and `double`, with the intrinsics that clang calls in its place.
//!
//! Where Rust's standard library calls the host's own function we use that, so that results equal those of a native run.
//! A `float` is computed as a `double`, and then rounded.

use std::num::FpCategory;

use super::call::{Call, NOTHING, Outcome, Returned, Table, number, truth};
use super::errno;
use crate::interp::stop::Stop;
use crate::ir::{Mode, Value};

pub(super) const FUNCTIONS: Table = &[
    ("sqrt sqrtf llvm.sqrt", |c| unary(c, f64::sqrt)),
    ("cbrt cbrtf", |c| unary(c, f64::cbrt)),
    ("fabs fabsf", |c| unary(c, f64::abs)),
    ("floor floorf", |c| unary(c, f64::floor)),
    ("ceil ceilf", |c| unary(c, f64::ceil)),
    ("trunc truncf", |c| unary(c, f64::trunc)),
    ("round roundf", |c| unary(c, f64::round)),
    ("rint rintf nearbyint nearbyintf roundeven roundevenf", |c| unary(c, f64::round_ties_even)),
    ("llvm.rint llvm.nearbyint llvm.roundeven", |c| unary(c, f64::round_ties_even)),
    ("lround lroundf llround llroundf llvm.lround llvm.llround", |c| to_integer(c, f64::round)),
    ("lrint lrintf llrint llrintf llvm.lrint llvm.llrint", |c| to_integer(c, f64::round_ties_even)),
    ("sin sinf llvm.sin", |c| unary(c, f64::sin)),
    ("cos cosf llvm.cos", |c| unary(c, f64::cos)),
    ("tan tanf llvm.tan", |c| unary(c, f64::tan)),
    ("asin asinf llvm.asin", |c| unary(c, f64::asin)),
    ("acos acosf llvm.acos", |c| unary(c, f64::acos)),
    ("atan atanf llvm.atan", |c| unary(c, f64::atan)),
    ("sinh sinhf llvm.sinh", |c| unary(c, f64::sinh)),
    ("cosh coshf llvm.cosh", |c| unary(c, f64::cosh)),
    ("tanh tanhf llvm.tanh", |c| unary(c, f64::tanh)),
    ("asinh asinhf", |c| unary(c, libm::asinh)),
    ("acosh acoshf", |c| unary(c, libm::acosh)),
    ("atanh atanhf", |c| unary(c, libm::atanh)),
    ("exp expf llvm.exp", |c| unary(c, f64::exp)),
    ("exp2 exp2f llvm.exp2", |c| unary(c, f64::exp2)),
    ("exp10 exp10f llvm.exp10", |c| unary(c, |x| 10f64.powf(x))),
    ("expm1 expm1f", |c| unary(c, f64::exp_m1)),
    ("log logf llvm.log", |c| unary(c, f64::ln)),
    ("log2 log2f llvm.log2", |c| unary(c, f64::log2)),
    ("log10 log10f llvm.log10", |c| unary(c, f64::log10)),
    ("log1p log1pf", |c| unary(c, f64::ln_1p)),
    ("logb logbf", |c| unary(c, logb)),
    ("ilogb ilogbf", |c| number(libm::ilogb(float(c, 0)?).into())),
    ("erf erff", |c| unary(c, libm::erf)),
    ("erfc erfcf", |c| unary(c, libm::erfc)),
    ("tgamma tgammaf", |c| unary(c, libm::tgamma)),
    ("lgamma lgammaf", |c| unary(c, libm::lgamma)),
    ("atan2 atan2f llvm.atan2", |c| binary(c, f64::atan2)),
    ("pow powf llvm.pow", |c| binary(c, f64::powf)),
    ("hypot hypotf", |c| binary(c, f64::hypot)),
    ("fmod fmodf", |c| binary(c, |x, y| x % y)),
    ("remainder remainderf", |c| binary(c, libm::remainder)),
    ("copysign copysignf", |c| binary(c, f64::copysign)),
    ("fdim fdimf", |c| binary(c, libm::fdim)),
    ("fmin fminf llvm.minnum llvm.minimumnum", |c| binary(c, libm::fminimum_num)),
    ("fmax fmaxf llvm.maxnum llvm.maximumnum", |c| binary(c, libm::fmaximum_num)),
    ("llvm.minimum", |c| binary(c, libm::fminimum)),
    ("llvm.maximum", |c| binary(c, libm::fmaximum)),
    ("nextafter", |c| binary(c, libm::nextafter)),
    ("nextafterf", |c| binary(c, |x, y| libm::nextafterf(x as f32, y as f32).into())),
    ("ldexp ldexpf scalbn scalbnf scalbln scalblnf llvm.ldexp", |c| with_integer(c, libm::scalbn)),
    ("llvm.powi", |c| with_integer(c, f64::powi)),
    ("fma fmaf llvm.fma", fma),
    ("frexp frexpf", frexp),
    ("llvm.frexp", frexp_pair),
    ("modf modff", modf),
    ("llvm.modf", |c| Ok(Returned::Pair(split(c)?))),
    ("remquo remquof", remquo),
    ("sincos sincosf", sincos),
    ("llvm.sincos", |c| Ok(Returned::Pair(sine_and_cosine(c)?))),
    ("nan", |_| Ok(Returned::Scalar(f64::NAN.into()))),
    ("nanf", |_| Ok(Returned::Scalar(f32::NAN.into()))),
    ("isnan isnanf __isnan __isnanf", |c| truth(c.value(0)?.is_nan())),
    ("isinf isinff __isinf __isinff", isinf),
    ("finite finitef __finite __finitef", |c| truth(float(c, 0)?.is_finite())),
    ("__signbit __signbitf", |c| truth(c.value(0)?.is_negative())),
    ("__fpclassify __fpclassifyf", fpclassify),
    ("llvm.is.fpclass", is_in_classes),
];

/// A `long double` is refused, since a `double` in its place would give other results.
fn float(c: &Call, index: usize) -> Result<f64, Stop> {
    let value = c.value(index)?;
    match value.mode() {
        Mode::F32 => Ok(f32::from_bits(value.bits() as u32).into()),
        Mode::F64 => Ok(f64::from_bits(value.bits() as u64)),
        other => Err(Stop::lacking(format_args!("this function for {other}"))),
    }
}

/// A result, in the mode of the first argument.
fn rounded(c: &Call, result: f64) -> Result<Value, Stop> {
    Ok(if c.value(0)?.mode() == Mode::F32 { (result as f32).into() } else { result.into() })
}

/// Gives a result, and sets `errno` if it is a NaN or an infinity that the arguments do not explain.
fn finish(c: &mut Call, arguments: &[f64], result: f64) -> Outcome {
    let value = rounded(c, result)?;
    let is_infinite = if value.mode() == Mode::F32 { (result as f32).is_infinite() } else { result.is_infinite() };
    if result.is_nan() && !arguments.iter().any(|x| x.is_nan()) {
        c.process.set_errno(errno::DOMAIN)?;
    } else if is_infinite && arguments.iter().all(|x| x.is_finite()) {
        c.process.set_errno(errno::RANGE)?;
    }
    Ok(Returned::Scalar(value))
}

fn unary(c: &mut Call, function: fn(f64) -> f64) -> Outcome {
    let x = float(c, 0)?;
    finish(c, &[x], function(x))
}

fn binary(c: &mut Call, function: fn(f64, f64) -> f64) -> Outcome {
    let x = float(c, 0)?;
    let y = float(c, 1)?;
    finish(c, &[x, y], function(x, y))
}

fn with_integer(c: &mut Call, function: fn(f64, i32) -> f64) -> Outcome {
    let x = float(c, 0)?;
    let n = c.int(1)?.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    finish(c, &[x], function(x, n))
}

fn to_integer(c: &mut Call, round: fn(f64) -> f64) -> Outcome {
    number(round(float(c, 0)?) as i64)
}

fn logb(x: f64) -> f64 {
    if x == 0.0 {
        f64::NEG_INFINITY
    } else if x.is_finite() {
        libm::ilogb(x).into()
    } else {
        x.abs()
    }
}

/// It must round only once, so a `float` does not go through `double`.
fn fma(c: &mut Call) -> Outcome {
    let [x, y, z] = [float(c, 0)?, float(c, 1)?, float(c, 2)?];
    let is_single = c.value(0)?.mode() == Mode::F32;
    let result = if is_single { (x as f32).mul_add(y as f32, z as f32).into() } else { x.mul_add(y, z) };
    finish(c, &[x, y, z], result)
}

fn store_at_argument(c: &mut Call, index: usize, value: Value) -> Result<(), Stop> {
    let address = c.word(index)?;
    c.memory().store(address, value)
}

fn fraction_and_exponent(c: &Call) -> Result<[Value; 2], Stop> {
    let (fraction, exponent) = libm::frexp(float(c, 0)?);
    Ok([rounded(c, fraction)?, exponent.into()])
}

fn frexp(c: &mut Call) -> Outcome {
    let [fraction, exponent] = fraction_and_exponent(c)?;
    store_at_argument(c, 1, exponent)?;
    Ok(Returned::Scalar(fraction))
}

fn frexp_pair(c: &mut Call) -> Outcome {
    Ok(Returned::Pair(fraction_and_exponent(c)?))
}

/// The fraction and the whole part.
fn split(c: &Call) -> Result<[Value; 2], Stop> {
    let (fraction, whole) = libm::modf(float(c, 0)?);
    Ok([rounded(c, fraction)?, rounded(c, whole)?])
}

fn modf(c: &mut Call) -> Outcome {
    let [fraction, whole] = split(c)?;
    store_at_argument(c, 1, whole)?;
    Ok(Returned::Scalar(fraction))
}

fn remquo(c: &mut Call) -> Outcome {
    let (_, quotient) = libm::remquo(float(c, 0)?, float(c, 1)?);
    store_at_argument(c, 2, quotient.into())?;
    binary(c, libm::remainder)
}

fn sine_and_cosine(c: &Call) -> Result<[Value; 2], Stop> {
    let x = float(c, 0)?;
    Ok([rounded(c, x.sin())?, rounded(c, x.cos())?])
}

fn sincos(c: &mut Call) -> Outcome {
    let [sine, cosine] = sine_and_cosine(c)?;
    store_at_argument(c, 1, sine)?;
    store_at_argument(c, 2, cosine)?;
    NOTHING
}

fn isinf(c: &mut Call) -> Outcome {
    let x = float(c, 0)?;
    number(if x.is_infinite() { x.signum() as i64 } else { 0 })
}

/// The category of the first argument, which may have any format.
fn category(c: &Call) -> Result<FpCategory, Stop> {
    let value = c.value(0)?;
    let exponent_bits = match value.mode() {
        Mode::F16 => 5,
        Mode::BF16 | Mode::F32 => 8,
        Mode::F64 => 11,
        Mode::F80 | Mode::F128 => 15,
        other => return Err(Stop::lacking(format_args!("this function for {other}"))),
    };
    let magnitude = value & !Value::signed_min(value.mode());
    let exponent = magnitude.bits() >> (value.mode().bits() - 1 - exponent_bits);
    Ok(if value.is_nan() {
        FpCategory::Nan
    } else if exponent.count_ones() == exponent_bits {
        FpCategory::Infinite
    } else if magnitude.is_zero() {
        FpCategory::Zero
    } else if exponent == 0 {
        FpCategory::Subnormal
    } else {
        FpCategory::Normal
    })
}

fn fpclassify(c: &mut Call) -> Outcome {
    number(match category(c)? {
        FpCategory::Nan => 0,
        FpCategory::Infinite => 1,
        FpCategory::Zero => 2,
        FpCategory::Subnormal => 3,
        FpCategory::Normal => 4,
    })
}

/// The mask has two bits for NaNs, and then one for each class from negative to positive infinity.
fn is_in_classes(c: &mut Call) -> Outcome {
    const QUIET_NAN: u32 = 1;
    const NEGATIVE_ZERO: u32 = 5;
    const POSITIVE_ZERO: u32 = 6;
    let steps_from_zero = match category(c)? {
        FpCategory::Nan => return truth(c.word(1)? & 1 << QUIET_NAN != 0),
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    let bit = if c.value(0)?.is_negative() { NEGATIVE_ZERO - steps_from_zero } else { POSITIVE_ZERO + steps_from_zero };
    truth(c.word(1)? & 1 << bit != 0)
}
