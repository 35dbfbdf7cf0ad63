@g = global i32 3
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
define void @touch(ptr %p) {
  store i32 9, ptr %p
  ret void
}

; case: promote, unless the address escapes, is compared, or is accessed as volatile
define i32 @f(i32 %n) {
  %s = alloca i32
  store i32 %n, ptr %s
  <<|call void @touch(ptr %s)|%c = icmp eq ptr %s, @g  %z = zext i1 %c to i32  store i32 %z, ptr @g|store volatile i32 1, ptr %s>>
  %v = load i32, ptr %s
  ret i32 %v
}

; case: promote, unless an index is variable
define i32 @f(i32 %n) {
  %s = alloca [2 x i32]
  store i64 0, ptr %s
  %i = and i32 %n, 1
  %p = getelementptr i32, ptr %s, i32 <<1|%i>>
  store i32 %n, ptr %p
  %v = load i32, ptr %s
  ret i32 %v
}

; case: promote, unless the function calls one that returns twice
; runs: no
declare i32 @mark() <<|returns_twice>>
define i32 @f(i32 %n) {
  %s = alloca i32
  store i32 %n, ptr %s
  call i32 @mark()
  %v = load i32, ptr %s
  ret i32 %v
}

; case: split-access of a copy, unless it is volatile
define i32 @f(i32 %n) {
  %s = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @g, i64 4, i1 <<false|true>>)
  %v = load i32, ptr %s
  ret i32 %v
}

; case: split-access of a fill, unless its byte or its length is variable
define i32 @f(i32 %n) {
  %s = alloca i32
  store i32 %n, ptr %s
  %byte = trunc i32 %n to i8
  %odd = and i32 %n, 1
  %length = zext i32 %odd to i64
  call void @llvm.memset.p0.i64(ptr %s, i8 <<7|%byte|7>>, i64 <<2|2|%length>>, i1 false)
  %v = load i32, ptr %s
  ret i32 %v
}

; case: split-access of an aggregate, unless all accesses have its shape
define i32 @f(i32 %n) {
  %s = alloca {i32, i32}
  %pair = insertvalue {i32, i32} zeroinitializer, i32 %n, 0
  store {i32, i32} %pair, ptr %s
  <<%v = load i32, ptr %s|%w = load {i32, i32}, ptr %s  %v = extractvalue {i32, i32} %w, 0>>
  ret i32 %v
}

; case: drop-lifetime, unless the slot stays in memory
define i32 @f(i32 %n) {
  %s = alloca [64 x i32]
  call void @llvm.lifetime.start.p0(ptr %s)
  store i32 %n, ptr %s
  <<|call void @touch(ptr %s)>>
  %v = load i32, ptr %s
  call void @llvm.lifetime.end.p0(ptr %s)
  ret i32 %v
}

; case: spill-parameter, unless the slot holds none
fir 1
function @f(i32) -> i32 {
  slot s0 i32 align 4 <<parameter 0|>>
start:
  memory = Proj M 0 (Start)
  frame = Proj P 1 (Start)
  address = Member P slot s0 (frame)
  load = Load T i32 align 4 (memory, address)
  after = Proj M 0 (load)
  value = Proj i32 1 (load)
  done = Return X (after, value)
end: (done)
}
