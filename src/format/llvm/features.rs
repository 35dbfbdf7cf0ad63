//! Target features, as sets.

use crate::ir::{Conditions, Name};

/// What a processor or a feature brings with it. The front ends spell most of this out, but not what every processor
/// of the target has.
const IMPLIED: &[(&str, &[&str])] = &[
    ("x86-64", &["cmov", "cx8", "fxsr", "mmx", "sse2", "x87"]),
    ("x86-64-v2", &["x86-64", "cx16", "popcnt", "sahf", "sse4.2", "crc32"]),
    ("x86-64-v3", &["x86-64-v2", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"]),
    ("x86-64-v4", &["x86-64-v3", "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"]),
    ("sse2", &["sse"]),
    ("sse3", &["sse2"]),
    ("ssse3", &["sse3"]),
    ("sse4.1", &["ssse3"]),
    ("sse4.2", &["sse4.1"]),
    ("avx", &["sse4.2"]),
    ("avx2", &["avx"]),
    ("avx512f", &["avx2", "f16c", "fma"]),
    ("v8a", &["neon"]),
    ("neon", &["fp-armv8"]),
];

/// These change how instructions are encoded or how floats are passed, so two functions must agree on them.
const MODES: &[&str] = &[
    "+thumb-mode",
    "+16bit-mode",
    "+mips16",
    "+micromips",
    "+soft-float",
    "-sse",
    "-sse2",
    "-x87",
    "-fp-armv8",
    "-hard-float",
];

/// Adds what `"target-cpu"`, `"target-features"` or `"min-legal-vector-width"` says.
pub(super) fn add(conditions: &mut Conditions, key: &[u8], value: &[u8]) {
    match key {
        b"target-features" => add_list(conditions, value),
        b"target-cpu" if value == b"generic" => {}
        b"target-cpu" => enable(conditions, value),
        _ => enable(conditions, &[key, value].join(&b'=')),
    }
}

/// Adds a list like `+avx2,-mmx`. A later entry overrides an earlier one.
fn add_list(conditions: &mut Conditions, list: &[u8]) {
    for entry in list.split(|&byte| byte == b',') {
        if MODES.iter().any(|mode| mode.as_bytes() == entry) {
            conditions.settings.insert(entry.into());
        }
        match entry {
            [b'-', feature @ ..] => {
                conditions.features.remove(feature);
                conditions.lacking.insert(feature.into());
            }
            [b'+', feature @ ..] => {
                conditions.lacking.remove(feature);
                enable(conditions, feature);
            }
            _ => {}
        }
    }
}

fn enable(conditions: &mut Conditions, feature: &[u8]) {
    let mut pending = vec![feature];
    while let Some(feature) = pending.pop() {
        if conditions.lacking.contains(feature) || !conditions.features.insert(Name::from(feature)) {
            continue;
        }
        if let Some((_, implied)) = IMPLIED.iter().find(|(name, _)| name.as_bytes() == feature) {
            pending.extend(implied.iter().map(|name| name.as_bytes()));
        }
    }
}
