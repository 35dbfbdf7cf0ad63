@g = global i32 0

; case: remove-empty-loop, unless it stores, reads a volatile, leaves a value, or may not end
; runs: no
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  <<%v = load i32|store i32 1|%v = load volatile i32|%v = load i32|%v = load i32>>, ptr @g
  %next = add i32 %i, <<1|1|1|1|2>>
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 <<%n|%n|%n|%v|%n>>
}

; case: remove-empty-loop with a loop inside, unless that may not end, or the exits differ
define i32 @f(i32 %n) {
entry:
  store i32 %n, ptr @g
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%i1, %latch]
  br label %inner
inner:
  %j = phi i32 [1, %outer], [%j1, %inner]
  %j1 = <<add|shl|add>> i32 %j, 1
  %more = icmp ult i32 %j1, 9
  br i1 %more, label %inner, label %after
after:
  %is_found = icmp eq i32 %j1, %n
  br i1 %is_found, label %done, label %latch
latch:
  %i1 = add i32 %i, 1
  %again = icmp slt i32 %i1, %n
  br i1 %again, label %outer, label %done
done:
  %way = phi i32 [1, %after], [<<1|1|2>>, %latch]
  %v = load i32, ptr @g
  %sum = add i32 %v, %way
  ret i32 %sum
}
