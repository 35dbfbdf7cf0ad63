; case: exit-value, unless the step changes, or the number of rounds is not known
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [1, %entry], [%next, %body]
  %sum = phi i32 [0, %entry], [%more, %body]
  %again = icmp slt i32 %i, %n
  br i1 %again, label %body, label %done
body:
  %more = add i32 %sum, <<3|%i|3>>
  %next = add i32 %i, <<1|1|%i>>
  br label %loop
done:
  ret i32 %sum
}
