@g = global i32 0

; case: hoist-exit, unless the test changes
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  store i32 %i, ptr @g
  %is_bad = icmp slt i32 %n, <<0|%i>>
  br i1 %is_bad, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 9
  br i1 %again, label %loop, label %done
done:
  %v = load i32, ptr @g
  ret i32 %v
}

; case: version-loop, unless the test changes, or the versions would be too large
; passes: unswitch(size=4)
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %sum = phi i32 [1, %entry], [%more, %latch]
  %is_odd = trunc i32 <<%n|%i|%n>> to i1
  br i1 %is_odd, label %odd, label %latch
odd:
  %triple = mul i32 %sum, 3
  br label %latch
latch:
  %value = phi i32 [%triple, %odd], [%sum, %loop]
  %more = <<add|add|udiv>> i32 %value, 2
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 9
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
