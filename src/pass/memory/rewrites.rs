//! The rewrites of `forward` and `load-store`.

crate::rewrites! { pub ALL:
    pub READ_AFTER_WRITE "read-after-write" ReadAfterWrite "A Load gets the value that was stored.";
    pub READ_AFTER_READ "read-after-read" ReadAfterRead "A Load gets the value that was loaded before.";
    pub READ_CONSTANT "read-a-constant" ReadConstant "A Load from a constant gets its initial value.";
    pub PARTLY_REDUNDANT_LOAD "partly-redundant-load" ReadAfterRead "A Load moves to the only edge into its block on which its value is not known.";
    pub REPEATED_CALL "repeated-call" Cse "A Call that only reads gets the results of an equal one, since nothing that it reads has changed.";
    pub WRITE_AFTER_WRITE "write-after-write" WriteAfterWrite "A store is overwritten, or its slot dies, before anything reads it.";
    pub WRITE_AFTER_READ "write-after-read" WriteAfterRead "A Store writes what is there already.";
    pub JOIN_STORES "join-stores" Cse "Stores to one place at the end of both arms of a branch become one after it.";
    pub COPY_OF_WORD "copy-of-word" Lowered "A `memcpy` or `memmove` whose length has become that of one word is a Load and a Store.";
    pub COPY_OF_COPY "copy-of-copy" ReadAfterWrite "A copy reads its bytes where an earlier copy did.";
    pub COPY_OF_FILL "copy-of-fill" ReadAfterWrite "A copy of filled bytes is a fill.";
    pub COPY_OF_NOTHING "copy-of-nothing" Dead "A copy from a slot that was never written is not needed.";
    pub BUILD_IN_PLACE "build-in-place" ScalarReplacement "What fills a slot that is then copied writes straight to the destination.";
    pub READ_IN_PLACE "read-in-place" ReadConstant "A slot that only holds a copy of a constant is that constant.";
    pub DIRECT_CALL "direct-call" CallMadeDirect "A Call through a loaded pointer gets the function that it must be.";
}
