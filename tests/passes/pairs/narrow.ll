; case: known-bits, unless the mask keeps an unknown bit
define i32 @f(i32 %n) {
  %s = shl i32 %n, 4
  %t = add i32 %s, 5
  %v = and i32 %t, <<15|31>>
  ret i32 %v
}

; case: needless-mask, unless the value may have a higher bit
define i32 @f(i32 %n) {
  %r = urem i32 %n, <<16|17>>
  %v = and i32 %r, 15
  ret i32 %v
}

; case: needless-extension, unless the value may not fit, or not with this sign
define i32 @f(i32 %n) {
  %r = urem i32 %n, <<256|257|256>>
  %t = trunc i32 %r to i8
  %v = <<zext|zext|sext>> i8 %t to i32
  ret i32 %v
}

; case: unsigned, unless the dividend may be negative
define i32 @f(i32 %n) {
  %c = icmp sgt i32 %n, <<-1|-2>>
  br i1 %c, label %yes, label %no
yes:
  %v = sdiv i32 %n, 3
  ret i32 %v
no:
  ret i32 2
}

; case: narrow-division, unless the dividend may be large
define i32 @f(i32 %n) {
  %w = <<zext|sext>> i32 %n to i64
  %q = udiv i64 %w, 7
  %v = trunc i64 %q to i32
  ret i32 %v
}

; case: needless-division, unless the dividend may equal the divisor
define i32 @f(i32 %n) {
  %r = and i32 %n, 7
  %v = urem i32 %r, <<8|7>>
  ret i32 %v
}

; case: prove-no-wrap, unless the sum may wrap with either sign
define i32 @f(i32 %n) {
  %r = and i32 %n, <<7|-2>>
  %s = add i32 %r, 9
  %v = trunc i32 %s to i8
  %w = zext i8 %v to i32
  ret i32 %w
}

; case: needless-mask in a quick run, unless it lies in no loop
; passes: narrow(quick=true)
@rounds = global i32 0
define i32 @f(i32 %n) {
entry:
  br label %body
body:
  %r = urem i32 %n, 16
  %v = and i32 %r, 15
  %old = load i32, ptr @rounds
  %next = add i32 %old, 1
  store i32 %next, ptr @rounds
  %more = icmp slt i32 %next, 3
  br i1 %more, label <<%body|%done>>, label %done
done:
  ret i32 %v
}
