@g = global i32 0

; case: unroll-loop, unless the loop calls, does not count, or is large
; passes: unroll-partly(size=16)
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [1, %entry], [%more, %loop]
  %part = <<xor i32 %sum, %i|call i32 @same(i32 %i)|xor i32 %sum, %i|xor i32 %sum, %i>>
  <<|||store i32 1, ptr @g  store i32 2, ptr @g  store i32 3, ptr @g  store i32 4, ptr @g  store i32 5, ptr @g>>
  %more = mul i32 %part, 3
  %next = add i32 %i, 1
  %square = <<add i32 0, 0|add i32 0, 0|mul i32 %next, %next|add i32 0, 0>>
  %again = icmp slt i32 <<%next|%next|%square|%next>>, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
define i32 @same(i32 %x) { ret i32 %x }

; case: unroll-loop with a constant count and a second exit, unless it runs once
; passes: unroll-partly(exits=2)
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %is_found = icmp eq i32 %i, %n
  br i1 %is_found, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %is_last = icmp eq i32 %next, <<79|1>>
  br i1 %is_last, label %done, label %loop
done:
  %result = phi i32 [%i, %loop], [-1, %latch]
  ret i32 %result
}
