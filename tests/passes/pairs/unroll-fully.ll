@g = global i32 0

; case: expand-loop, unless the count is unknown or large, or the loop is endless
; runs: no
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 %i, ptr @g
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, <<8|%n|2000|7>>
  br i1 %again, label %loop, label %done
done:
  ret i32 %i
}

; case: expand-loop with a second exit and uneven steps, unless the copies are too large
; passes: unroll-fully(size=20)
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %bit = phi i32 [1, %entry], [%next, %latch]
  %masked = and i32 %n, %bit
  %is_set = icmp ne i32 %masked, 0
  br i1 %is_set, label %done, label %latch
latch:
  %next = shl i32 %bit, 1
  %again = icmp ult i32 %next, <<16|4096>>
  br i1 %again, label %loop, label %done
done:
  %found = phi i32 [%bit, %loop], [0, %latch]
  ret i32 %found
}

; case: expand-loop between two values that differ by a constant, unless they do not
define i32 @f(i32 %n) {
entry:
  %low = and i32 %n, 7
  %end = add i32 <<%n|%low>>, 3
  %start = add i32 <<%n|0>>, 0
  br label %loop
loop:
  %i = phi i32 [%start, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %more = add i32 %sum, %i
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
