@g = global i32 3

; case: merge-counters, unless their steps differ, or the distance of their starts is not constant
; passes: counters
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %j = phi i32 [<<5|5|%n>>, %entry], [%other, %loop]
  store i32 %j, ptr @g
  %other = add i32 %j, <<1|2|1>>
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %r = load i32, ptr @g
  ret i32 %r
}

; case: decide-by-counter, unless the index may lie before the start, or behind the end
; passes: counters
define i32 @f(i32 %n) {
entry:
  %length = and i32 %n, 63
  br label %loop
loop:
  %i = phi i32 [<<1|0|1>>, %entry], [%next, %checked]
  %again = icmp ult i32 %i, %length
  br i1 %again, label %body, label %done
body:
  %index = add i32 %i, <<-1|-1|2>>
  %inside = icmp ult i32 %index, %length
  br i1 %inside, label %checked, label %failed
checked:
  %next = add i32 %i, 1
  br label %loop
failed:
  ret i32 -1
done:
  ret i32 0
}

; case: divide-counter-unsigned, unless the counter may be negative
; passes: counters
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [<<0|-5>>, %entry], [%next, %body]
  %sum = phi i32 [0, %entry], [%more, %body]
  %again = icmp slt i32 %i, %n
  br i1 %again, label %body, label %done
body:
  %rest = srem i32 %i, 7
  %more = add i32 %sum, %rest
  %next = add i32 %i, 1
  br label %loop
done:
  ret i32 %sum
}
