@g = global i32 3

; case: constant-argument, unless a call passes something else, or there may be calls that we do not see
@table = global ptr <<null|null|null|@scale|null>>
define <<internal|internal|internal|internal|>> i32 @scale(i32 %x, i32 %by) {
  %r = mul i32 %x, %by
  ret i32 %r
}
define i32 @f(i32 %n) {
  %a = call i32 @scale(i32 %n, i32 3)
  %b = call i32 @scale(i32 %a, i32 <<3|4|%n|3|3>>)
  ret i32 %b
}

; case: constant-argument, through recursion, unless that changes it
define internal i32 @down(i32 %n, i32 %step) {
  %done = icmp slt i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %larger = add i32 %step, 1
  %m = sub i32 %n, %step
  %r = call i32 @down(i32 %m, i32 <<%step|%larger>>)
  ret i32 %r
end:
  ret i32 %n
}
define i32 @f(i32 %n) {
  %r = call i32 @down(i32 %n, i32 5)
  ret i32 %r
}

; case: constant-argument, of an address, unless the callee gets a copy of the object
define internal void @clear(ptr <<|byval(i32)>> %p) {
  store i32 0, ptr %p
  ret void
}
define i32 @f(i32 %n) {
  call void @clear(ptr <<|byval(i32)>> @g)
  %r = load i32, ptr @g
  ret i32 %r
}

; case: constant-result, unless another may be returned, or the linker may pick another body
define <<||weak|linkonce_odr>> i32 @callee(i32 %n) {
  %small = icmp slt i32 %n, 2
  br i1 %small, label %one, label %other
one:
  ret i32 7
other:
  ret i32 <<7|8|7|7>>
}
define i32 @f(i32 %n) {
  %r = call i32 @callee(i32 %n)
  ret i32 %r
}
