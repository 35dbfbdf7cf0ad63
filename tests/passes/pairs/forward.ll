@g = global i32 3
@h = global i32 4
@to_g = global ptr @g
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
define void @touch(ptr %p) {
  store i32 9, ptr %p
  ret void
}
define i32 @same(i32 %n) {
  ret i32 %n
}

; case: read-after-write, unless something between may write the place, or the load is volatile
define i32 @f(i32 %n) {
  %p = load ptr, ptr @to_g
  store i32 %n, ptr @g
  <<store i32 1, ptr @h|store i32 1, ptr %p|call void @touch(ptr %p)|store i8 1, ptr @g|>>
  %v = load <<||||volatile>> i32, ptr @g
  ret i32 %v
}

; case: read-after-write, unless another name of the variable is written
@other = alias i32, ptr @g
define i32 @f(i32 %n) {
  store i32 %n, ptr @g
  store i32 1, ptr <<@h|@other>>
  %v = load i32, ptr @g
  ret i32 %v
}

; case: read-after-write across a call, unless the slot has escaped
define i32 @f(i32 %n) {
  %s = alloca i32
  store i32 %n, ptr %s
  call void @touch(ptr <<@g|%s>>)
  %v = load i32, ptr %s
  ret i32 %v
}

; case: read-after-write across a call, unless that returns twice
; runs: no
declare i32 @mark() <<|returns_twice>>
define i32 @f(i32 %n) {
  %s = alloca i32
  store i32 %n, ptr %s
  call i32 @mark()
  %v = load i32, ptr %s
  ret i32 %v
}

; case: read-after-write across lifetime markers, unless they are the slot's own
; runs: no
define i32 @f(i32 %n) {
  %s = alloca [64 x i32]
  %t = alloca [64 x i32]
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %t)
  call void @touch(ptr %s)
  call void @touch(ptr %t)
  store i32 %n, ptr %s
  call void @llvm.lifetime.end.p0(ptr <<%t|%s>>)
  call void @llvm.lifetime.start.p0(ptr <<%t|%s>>)
  %v = load i32, ptr %s
  ret i32 %v
}

; case: read-after-write through a copy, unless the source has changed before it
define i32 @f(i32 %n) {
  store i32 %n, ptr @g
  <<|call void @touch(ptr @g)>>
  call void @llvm.memcpy.p0.p0.i64(ptr @h, ptr @g, i64 4, i1 false)
  %v = load i32, ptr @h
  ret i32 %v
}

; case: read-after-write around a loop, unless the loop may write the place
; passes: load-store
define i32 @f(i32 %n) {
entry:
  store i32 %n, ptr @g
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = load i32, ptr @g
  store i8 5, ptr <<@h|@g>>
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret i32 %v
}

; case: read-after-read, unless a call lies between, or the first is volatile
define i32 @f(i32 %n) {
  %a = load <<||volatile>> i32, ptr @g
  <<|call void @touch(ptr @g)|>>
  %b = load i32, ptr @g
  %v = sub i32 %a, %b
  ret i32 %v
}

; case: read-a-constant, unless it may be written, replaced by the linker, or initialised elsewhere
@k = <<constant|global|weak constant|externally_initialized constant>> i32 5
define i32 @f(i32 %n) {
  %v = load i32, ptr @k
  ret i32 %v
}

; case: read-a-constant, unless the bytes are a part of an address
; runs: no
@k = constant {i64, ptr} {i64 5, ptr @g}
define i32 @f(i32 %n) {
  %p = getelementptr i8, ptr @k, i64 <<4|6|8>>
  %v = load i32, ptr %p
  ret i32 %v
}

; case: direct-call, unless the pointer may change
@table = <<constant|global>> ptr @same
define i32 @f(i32 %n) {
  %callee = load ptr, ptr @table
  %v = call i32 %callee(i32 %n)
  ret i32 %v
}

; case: write-after-write, unless the first store is volatile, is only partly covered, or may be read
define i32 @f(i32 %n) {
  store <<|volatile||>> i32 %n, ptr @g
  <<|||call void @touch(ptr @h)>>
  store <<i32|i32|i16|i32>> 1, ptr @g
  ret i32 %n
}

; case: write-after-write before the end of a lifetime, unless that is another slot's
define i32 @f(i32 %n) {
  %s = alloca [64 x i32]
  %t = alloca [64 x i32]
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %t)
  call void @touch(ptr %s)
  call void @touch(ptr %t)
  store i32 %n, ptr %s
  call void @llvm.lifetime.end.p0(ptr <<%s|%t>>)
  call void @touch(ptr @g)
  ret i32 %n
}

; case: write-after-write after a branch, unless one way never ends
; passes: load-store
; runs: no
define i32 @f(i32 %n) {
entry:
  store i32 1, ptr @g
  %c = icmp eq i32 %n, 0
  br i1 %c, label %wait, label %done
wait:
  br label <<%done|%wait>>
done:
  store i32 2, ptr @g
  ret i32 %n
}

; case: write-after-read, unless the place may have changed, or the store is volatile
define i32 @f(i32 %n) {
  %v = load i32, ptr @g
  <<|call void @touch(ptr @g)|>>
  store <<||volatile>> i32 %v, ptr @g
  ret i32 %v
}

; case: write-after-read, unless the pointer may lead to a slot whose lifetime has begun again
; runs: no
declare ptr @pick(ptr)
define i32 @f(i32 %n) {
  %s = alloca [64 x i32]
  call void @llvm.lifetime.start.p0(ptr %s)
  %p = call ptr @pick(ptr %s)
  store i32 5, ptr <<@g|%p>>
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %s)
  store i32 5, ptr <<@g|%p>>
  call void @touch(ptr %s)
  ret i32 %n
}

; case: write-after-read over a fill, unless the store defines only some bits of its byte
define i32 @f(i32 %n) {
  call void @llvm.memset.p0.i64(ptr @g, i8 -1, i64 4, i1 false)
  store <<i8 -1|i1 true>>, ptr @g
  ret i32 %n
}

; case: drop-lifetime once the stores are gone, unless the slot is read
define i32 @f(i32 %n) {
  %s = alloca [64 x i32]
  call void @llvm.lifetime.start.p0(ptr %s)
  %i = and i32 %n, 1
  %p = getelementptr i32, ptr %s, i32 %i
  store i32 %n, ptr %p
  <<|call void @touch(ptr %s)>>
  call void @llvm.lifetime.end.p0(ptr %s)
  ret i32 %n
}

; case: read-after-write in a quick run, unless the function does not ask to be inlined
; passes: forward(quick=true)
define i32 @f(i32 %n) <<inlinehint|>> {
  store i32 %n, ptr @g
  %v = load i32, ptr @g
  ret i32 %v
}
