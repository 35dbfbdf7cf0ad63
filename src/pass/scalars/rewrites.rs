//! The rewrites of `scalars`.

crate::rewrites! { pub ALL:
    pub PROMOTE "promote" ScalarReplacement "The loads and stores of one variable become SSA values.";
    pub SPLIT "split-access" ScalarReplacement "A copy, fill or aggregate access of a local becomes scalar ones.";
    pub SPILL_PARAMETER "spill-parameter" ScalarReplacement "A slot that holds an argument on entry gets a Store that says so.";
    pub DROP_LIFETIME "drop-lifetime" Dead "A slot that nothing accesses loses its lifetime markers.";
}
