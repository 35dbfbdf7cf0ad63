; Each callee of @caller is named after what the inliner must say about its call.
@unresolved = ifunc void (), ptr @resolver
declare void @no-body()
declare i32 @twice() returns_twice
declare void @llvm.va_start.p0(ptr)
declare i32 @one(...)
declare i32 @other(...)

define ptr @resolver() { ret ptr @no-body }
define void @inlined() { ret void }
define void @noinline() noinline { ret void }
define void @never-returns() { unreachable }
define weak void @interposable() { ret void }
define void @target-features() "target-features"="+avx2" { ret void }
define void @signature(i32 %x) { ret void }
define void @setjmp() { call i32 @twice() ret void }
define void @musttail() { musttail call void @no-body() ret void }
define void @va-start(...) { %list = alloca ptr call void @llvm.va_start.p0(ptr %list) ret void }
define void @frame-budget() { %big = alloca [9000 x i8] store volatile i8 0, ptr %big ret void }
define void @dynamic-alloca(i32 %n) { %p = alloca i8, i32 %n store volatile i8 0, ptr %p ret void }
define void @unwinding() { call void asm sideeffect unwind "", ""() ret void }

define void @address-taken-block() {
  indirectbr ptr blockaddress(@address-taken-block, %next), [label %next]
next:
  ret void
}

define void @node-budget() {
  call void @no-body() call void @no-body() call void @no-body() call void @no-body() call void @no-body()
  call void @no-body() call void @no-body() call void @no-body() call void @no-body() call void @no-body()
  call void @no-body() call void @no-body() call void @no-body() call void @no-body() call void @no-body()
  ret void
}

define void @personality() personality ptr @other {
  invoke void @no-body() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  br label %done
done:
  ret void
}

define void @caller(ptr %pointer) personality ptr @one {
  call void @inlined()
  call void @unresolved()
  call void %pointer()
  call void @no-body()
  call void @noinline()
  call void @node-budget()
  call void @caller(ptr null)
  call void @frame-budget()
  call void @never-returns()
  call void @setjmp()
  call void (...) @va-start()
  call void @musttail()
  call void @address-taken-block()
  call void @dynamic-alloca(i32 4)
  call void @interposable()
  call void @target-features()
  call void @signature()
  invoke void @unwinding() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  br label %done
done:
  call void @personality()
  ret void
}
