@t = global [16 x i8] c"0123456789abcdef"

; case: regroup, unless the operands are floats
define i32 @f(i32 %n) {
  %x = <<xor i32 %n, 0|sitofp i32 %n to float>>
  %a = <<add i32 %x, 1|fadd float %x, 16777216.0>>
  %b = <<add i32 %a, 2|fadd float %a, -16777216.0>>
  %v = <<xor i32 %b, %n|fptosi float %b to i32>>
  ret i32 %v
}

; case: regroup, unless the inner sum has another user
define i32 @f(i32 %n) {
  %a = add i32 %n, 1
  %b = add i32 %a, 2
  %v = xor i32 %b, <<%n|%a>>
  ret i32 %v
}

; case: offset-last, unless the offset is narrower than a pointer and may wrap
fir 1
variable @t [4 x i8] = "abcd"
function @f(i32) -> i32 {
start:
  memory = Proj M 0 (Start)
  table = Address P @t
  x = Const <<i64 -1|i32 -1>>
  two = Const <<i64|i32>> 2
  offset = Add <<i64|i32>> (x, two)
  address = Add P (table, offset)
  load = Load T i8 align 1 (memory, address)
  after = Proj M 0 (load)
  byte = Proj i8 1 (load)
  value = Conv i32 (byte)
  done = Return X (after, value)
end: (done)
}
