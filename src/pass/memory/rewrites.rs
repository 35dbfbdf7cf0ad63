//! The rewrites of `forward` and `load-store`.

crate::rewrites! { pub ALL:
    pub READ_AFTER_WRITE "read-after-write" ReadAfterWrite "A Load gets the value that was stored.";
    pub READ_AFTER_READ "read-after-read" ReadAfterRead "A Load gets the value that was loaded before.";
    pub READ_CONSTANT "read-a-constant" ReadConstant "A Load from a constant gets its initial value.";
    pub WRITE_AFTER_WRITE "write-after-write" WriteAfterWrite "A store is overwritten, or its slot dies, before anything reads it.";
    pub WRITE_AFTER_READ "write-after-read" WriteAfterRead "A Store writes what is there already.";
    pub DIRECT_CALL "direct-call" CallMadeDirect "A Call through a loaded pointer gets the function that it must be.";
}
