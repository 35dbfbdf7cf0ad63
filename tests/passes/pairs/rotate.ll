@g = global i32 0

; case: rotate-loop, unless the loop tests at its bottom, its header is large, or a call there must stay one
; passes: rotate(size=4,calls=true)
define i32 @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%next, %body]
  %sum = phi i32 [1, %entry], [%more, %body]
  %bound = <<add i32 %n, 0|add i32 %n, 0|call i32 @small(i32 %n, i32 %n, i32 %n)|call i32 @single() noduplicate>>
  %goes_on = icmp slt i32 %i, %bound
  br i1 %goes_on, label %body, label %done
body:
  %more = mul i32 %sum, 3
  store i32 %more, ptr @g
  %next = add i32 %i, 1
  %is_small = icmp ult i32 %more, 1000
  br <<label %head|i1 %is_small, label %head, label %done|label %head|label %head>>
done:
  ret i32 %sum
}
define i32 @small(i32 %a, i32 %b, i32 %c) { ret i32 %a }
define i32 @single() { ret i32 3 }
