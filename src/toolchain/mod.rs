//! Finding and starting compilers.
