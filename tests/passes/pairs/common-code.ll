@g = global i32 3
@h = global i32 4
declare i32 @personality(...)
define void @work() { ret void }

; case: hoist-common, unless the Loads are volatile, or a Store comes first
define i32 @f(i32 %n) {
  %c = icmp slt i32 %n, 2
  br i1 %c, label %left, label %right
left:
  <<||store i32 %n, ptr @g>>
  %a = load <<|volatile|>> i32, ptr @g
  ret i32 %a
right:
  %b = load <<|volatile|>> i32, ptr @g
  %v = add i32 %b, 1
  ret i32 %v
}

; case: sink-common, unless both operands differ
define i32 @f(i32 %n) {
entry:
  %x = load i32, ptr @g
  %y = load i32, ptr @h
  %c = icmp slt i32 %n, 2
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, %n
  br label %join
right:
  %b = mul i32 %y, <<%n|%y>>
  br label %join
join:
  %v = phi i32 [%a, %left], [%b, %right]
  ret i32 %v
}

; case: idle-pad, unless the pad has an effect, or catches
define i32 @f(i32 %n) personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
pad:
  %e = landingpad {ptr, i32} cleanup <<||catch ptr null>>
  <<|store i32 %n, ptr @g|>>
  resume {ptr, i32} %e
done:
  ret i32 %n
}

; case: merge-pads, unless they give the clean-up different values
define i32 @f(i32 %n) personality ptr @personality {
  invoke void @work() to label %next unwind label %first
next:
  invoke void @work() to label %done unwind label %second
first:
  %a = landingpad {ptr, i32} cleanup
  br label %clean
second:
  %b = landingpad {ptr, i32} cleanup
  br label %clean
clean:
  %e = phi {ptr, i32} [%a, %first], [%b, %second]
  %k = phi i32 [1, %first], [<<1|2>>, %second]
  store i32 %k, ptr @g
  resume {ptr, i32} %e
done:
  ret i32 %n
}
