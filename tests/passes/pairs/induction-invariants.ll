@g = global i32 3

; case: hoist-invariant, unless an operand changes in the loop, or the computation may trap
; passes: invariants
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %body]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %v = <<mul|mul|sdiv>> i32 <<%n|%i|%n>>, %n
  store i32 %v, ptr @g
  %next = add i32 %i, 1
  br label %loop
done:
  %r = load i32, ptr @g
  ret i32 %r
}
