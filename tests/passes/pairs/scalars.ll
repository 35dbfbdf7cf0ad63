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

; case: split-access of an integer that moves two fields, unless the fields are only read
define i32 @f(i32 %n) {
  %s = alloca {i32, i32}
  %wide = sext i32 %n to i64
  store i64 %wide, ptr %s
  %second = getelementptr i8, ptr %s, i64 4
  <<store i32 7, ptr %second|%unused = load i32, ptr %second>>
  %both = load i64, ptr %s
  %high = lshr i64 %both, 30
  %v = trunc i64 %high to i32
  ret i32 %v
}

; case: split-access of a vector into its lanes, unless the other access is as wide
define i32 @f(i32 %n) {
  %s = alloca [2 x i32], align 8
  %p = getelementptr i8, ptr %s, i64 4
  store <<i32 5, ptr %s  store i32 %n, ptr %p|i64 5, ptr %s>>
  %lanes = load <2 x i32>, ptr %s
  store <2 x i32> %lanes, ptr @room
  %v = load i32, ptr @room
  ret i32 %v
}
@room = global i64 0

; case: promote of vectors of several shapes, unless one is too wide to be taken apart
define i32 @f(i32 %n) {
  %s = alloca [64 x i8], align 64
  store i32 %n, ptr @room
  %bytes = load <64 x i8>, ptr @room
  store <64 x i8> %bytes, ptr %s
  %words = load <<<8|<4>> x i64>, ptr %s
  store <<<8|<4>> x i64> %words, ptr @room
  %v = load i32, ptr @room
  ret i32 %v
}
@room = global [64 x i8] zeroinitializer, align 64

; case: promote of one field of a large struct that is copied, unless it is read at a variable index
@large = global [100 x i32] zeroinitializer
define i32 @f(i32 %n) {
  %s = alloca [100 x i32]
  call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 400, i1 false)
  %i = and i32 %n, 1
  %p = getelementptr i32, ptr %s, i32 <<50|%i>>
  store i32 %n, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr @large, ptr %s, i64 400, i1 false)
  %before = load i32, ptr getelementptr (i32, ptr @large, i32 49)
  %at = load i32, ptr getelementptr (i32, ptr @large, i32 50)
  %after = load i32, ptr getelementptr (i32, ptr @large, i32 99)
  %sum = add i32 %before, %at
  %v = add i32 %sum, %after
  ret i32 %v
}

; case: load-both, unless the other address may trap, or the choice is written
@nowhere = global ptr null
define i32 @f(i32 %n) {
  %s = alloca i32
  store i32 %n, ptr %s
  %unknown = load ptr, ptr @nowhere
  %never = icmp ne ptr %unknown, null
  %odd = trunc i32 %n to i1
  %p = select i1 <<%odd, ptr @g|%never, ptr %unknown|%odd, ptr @g>>, ptr %s
  <<||store i32 1, ptr %p>>
  %v = load i32, ptr %p
  ret i32 %v
}

; case: load-on-edges, unless the slot changes after the join
define i32 @f(i32 %n) {
entry:
  %s = alloca i32
  store i32 %n, ptr %s
  %odd = trunc i32 %n to i1
  br i1 %odd, label %other, label %join
other:
  br label %join
join:
  %p = phi ptr [%s, %entry], [@g, %other]
  <<|store i32 1, ptr %s>>
  %v = load i32, ptr %p
  ret i32 %v
}

; case: copy-as-pointer, unless the integer has another use
@to_g = global ptr @g
@number = global i64 0
define i32 @f(i32 %n) {
  %s = alloca ptr
  %word = load i64, ptr @to_g
  store i64 %word, ptr %s
  <<|store i64 %word, ptr @number>>
  %p = load ptr, ptr %s
  %v = load i32, ptr %p
  ret i32 %v
}

; case: load-not-null, unless an object may lie there
define i32 @f(i32 %n) <<|null_pointer_is_valid>> {
entry:
  %s = alloca i32
  store i32 %n, ptr %s
  %odd = trunc i32 %n to i1
  %p = select i1 %odd, ptr %s, ptr null
  br i1 %odd, label %read, label %other
read:
  %v = load i32, ptr %p
  ret i32 %v
other:
  ret i32 0
}
