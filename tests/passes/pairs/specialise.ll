define i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

; case: specialise-function, for a pointer that it calls, unless it may be replaced, the caller is cold, or it calls once
define <<|weak||>> i32 @apply(ptr %work, i32 %x) {
  %r = call i32 %work(i32 %x)
  %done = icmp slt i32 %x, 0
  br i1 %done, label %end, label %more
more:
  %less = sub i32 %x, 9
  %rest = <<call i32 @apply(ptr %work, i32 %less)|call i32 @apply(ptr %work, i32 %less)|call i32 @apply(ptr %work, i32 %less)|add i32 %less, 1>>
  %sum = add i32 %r, %rest
  ret i32 %sum
end:
  ret i32 %r
}
define i32 @f(i32 %n) <<||cold|>> {
  %r = call i32 @apply(ptr @twice, i32 %n)
  ret i32 %r
}

; case: call-specialised, for a divisor in a loop, unless the division comes after that, or is by no constant
define i32 @digits(i32 %x, i32 %base) {
  br label %loop
loop:
  %rest = phi i32 [%x, %0], [%less, %loop]
  %count = phi i32 [0, %0], [%more, %loop]
  %less = udiv i32 %rest, <<%base|10|%base>>
  %more = add i32 %count, 1
  %again = icmp ne i32 %less, 0
  br i1 %again, label %loop, label %done
done:
  %r = udiv i32 %more, %base
  ret i32 %r
}
define i32 @f(i32 %n) {
  %some = or i32 %n, 2
  %r = call i32 @digits(i32 %n, i32 <<3|3|%some>>)
  ret i32 %r
}
