
; case: peel-first-round for a flag, unless that keeps changing
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %gap = phi i32 [0, %entry], [<<%n|%next>>, %loop]
  %more = add i32 %sum, %gap
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
