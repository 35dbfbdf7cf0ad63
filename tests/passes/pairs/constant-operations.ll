; case: multiply-by-shifts, unless that takes too many
define i32 @f(i32 %n) {
  %v = mul i32 %n, <<9|1234567>>
  ret i32 %v
}

; case: divide-by-multiplying, unless the divisor is zero or unknown
; runs: no
define i32 @f(i32 %n) {
  %v = sdiv i32 %n, <<7|0|%n>>
  ret i32 %v
}

; case: divide-by-multiplying, unless the mode is too wide for any Mulh, or for the target's
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "<<x86_64-unknown-linux-gnu|x86_64-unknown-linux-gnu|bpfel>>"
define i32 @f(i32 %n) {
  %wide = zext i32 %n to <<i64|i128|i64>>
  %q = udiv <<i64|i128|i64>> %wide, 10
  %v = trunc <<i64|i128|i64>> %q to i32
  ret i32 %v
}

; case: divide-by-multiplying in a wide mode, unless the quotient may be rounded
define noundef i32 @f(i32 %n) {
  %wide = sext i32 %n to i128
  %multiple = mul i128 %wide, 72
  %quotient = sdiv <<exact|>> i128 %multiple, -24
  %r = trunc i128 %quotient to i32
  ret i32 %r
}

; case: divide-by-multiplying with only shifts, unless the quotient needs more than one
; passes: constant-operations(only-shifts=true)
define i32 @f(i32 %n) {
  %quotient = <<udiv|sdiv|udiv>> i32 %n, <<8|8|7>>
  ret i32 %quotient
}
