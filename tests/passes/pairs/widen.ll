; case: widen-counter, unless it may wrap, or is not extended
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %body]
  %sum = phi i64 [0, %entry], [%more, %body]
  %again = icmp <<slt|sle|slt>> i32 %i, %n
  br i1 %again, label %body, label %done
body:
  %wide = sext i32 <<%i|%i|%n>> to i64
  %more = add i64 %sum, %wide
  %next = add i32 %i, 1
  br label %loop
done:
  %r = trunc i64 %sum to i32
  ret i32 %r
}
