@g = global i32 3

; case: hoist, unless an operand changes in the loop, or the computation may trap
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

; case: hoist, unless an operand comes from the call that ends the block before the loop
; runs: no
declare i32 @work()
declare i32 @personality(...)
define i32 @f(i32 %n) personality ptr @personality {
  %r = invoke i32 @work() to label %loop unwind label %pad
loop:
  %v = mul i32 <<%n|%r>>, %n
  store volatile i32 %v, ptr @g
  br label %loop
pad:
  %e = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %e
}

; case: sink, unless both ways need the value
define i32 @f(i32 %n) {
  %v = mul i32 %n, %n
  %c = icmp slt i32 %n, 2
  br i1 %c, label %yes, label %no
yes:
  ret i32 %v
no:
  ret i32 <<0|%v>>
}

; case: sink past a call, unless that returns twice
; runs: no
declare i1 @mark() <<|returns_twice>>
define i32 @f(i32 %n) {
  %v = mul i32 %n, %n
  %c = call i1 @mark()
  br i1 %c, label %yes, label %no
yes:
  ret i32 %v
no:
  ret i32 0
}

; case: sink with quick, unless the value lies before the loop
; passes: place(quick=true)
define i32 @f(i32 %n) {
entry:
  %early = mul i32 %n, %n
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %body]
  %late = mul i32 %i, %n
  %again = icmp slt i32 %i, 3
  br i1 %again, label %body, label %done
body:
  store i32 <<%late|%early>>, ptr @g
  %next = add i32 %i, 1
  br label %loop
done:
  ret i32 0
}
