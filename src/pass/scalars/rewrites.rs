//! The rewrites of `scalars`.

crate::rewrites! { pub ALL:
    pub PROMOTE "promote" ScalarReplacement "The loads and stores of one variable become SSA values.";
    pub SPLIT "split-access" ScalarReplacement "A copy, fill or wide access of a local becomes one for each of its parts.";
    pub COPY_AS_POINTER "copy-as-pointer" ScalarReplacement "A Load and a Store that move a local's pointer as an integer move it as a pointer.";
    pub LOAD_NOT_NULL "load-not-null" ScalarReplacement "A Load through a Mux of an address and null goes through the address.";
    pub LOAD_BOTH "load-both" ScalarReplacement "A Load through a Mux of addresses becomes a Mux of two Loads.";
    pub LOAD_ON_EDGES "load-on-edges" ScalarReplacement "A Load through a Phi of addresses becomes a Phi of Loads.";
    pub SPILL_PARAMETER "spill-parameter" ScalarReplacement "A slot that holds an argument on entry gets a Store that says so.";
    pub DROP_LIFETIME "drop-lifetime" Dead "A slot that nothing accesses loses its lifetime markers.";
}
