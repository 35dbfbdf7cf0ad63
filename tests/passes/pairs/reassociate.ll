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

; case: regroup of floats, unless that is not promised to be harmless
define i32 @f(i32 %n) {
  %x = sitofp i32 %n to float
  %a = fadd <<fast|fast|nnan>> float %x, 1.0
  %b = fsub <<fast|reassoc|fast>> float %a, 3.0
  %v = fptosi float %b to i32
  ret i32 %v
}

; case: regroup of a difference, unless only one operand is invariant
define i32 @f(i32 %n) {
entry:
  %m = mul i32 %n, %n
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [1, %entry], [%more, %loop]
  %less = sub i32 %n, %sum
  %more = sub i32 %less, <<%m|%i>>
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; case: invariant-first, unless both offsets change, or the address follows a counter
define i32 @f(i32 %n) {
entry:
  %low = and i32 %n, 3
  %row = zext i32 %low to i64
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %last = phi i8 [0, %entry], [%byte, %loop]
  %bits = and i8 %last, 7
  %column = zext i8 %bits to i64
  %index = add i64 <<%column|%column|%i>>, <<%row|%i|%row>>
  %p = getelementptr i8, ptr @t, i64 %index
  %byte = load i8, ptr %p
  %next = add i64 %i, 1
  %again = icmp slt i64 %next, 5
  br i1 %again, label %loop, label %done
done:
  %r = zext i8 %byte to i32
  ret i32 %r
}
; passes: lower,reassociate

; case: multiply-by-reciprocal, unless that is not allowed, or the divisor changes
define i32 @f(i32 %n) {
entry:
  %x = sitofp i32 %n to double
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %y = phi double [%x, %entry], [%z, %loop]
  %w = fadd double %y, 0.25
  %z = fdiv <<arcp|nnan|arcp>> double <<%y|%y|4.0>>, <<0.5|0.5|%w>>
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  %r = fptosi double %z to i32
  ret i32 %r
}

; case: regroup of products, unless their factors differ
define i32 @f(i32 %n) {
  %m = xor i32 %n, 5
  %a = mul i32 %n, 25
  %b = mul i32 %m, <<25|9>>
  %first = sub i32 %m, %a
  %v = add i32 %first, %b
  ret i32 %v
}
