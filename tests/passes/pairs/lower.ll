@s = global {i32, i32} {i32 1, i32 2}
@t = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; case: lower-member, unless it is the address of a slot
define i32 @f(i32 %n) {
  %p = <<getelementptr {i32, i32}, ptr @s, i32 0, i32 1|alloca i32>>
  store i32 %n, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

; case: lower-sel, unless the address is spelled out already
fir 1
variable @t [4 x i32] = {1, 2, 3, 4}
function @f(i32) -> i32 {
start:
  memory = Proj M 0 (Start)
  table = Address P @t
  four = Const i64 4
  one = Const i64 1
  address = <<Sel P i32 (table, one)|Add P (table, four)>>
  load = Load T i32 align 4 (memory, address)
  after = Proj M 0 (load)
  value = Proj i32 1 (load)
  done = Return X (after, value)
end: (done)
}

; case: lower-copy, unless it is not of one word
define i32 @f(i32 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr @s, ptr @t, i64 <<4|3>>, i1 false)
  %v = load i32, ptr @s
  ret i32 %v
}
