; case: fuse-divmod, unless the signs or the operands differ
define i32 @f(i32 %n) {
  %q = sdiv i32 %n, 7
  %r = <<srem|urem|srem>> i32 %n, <<7|7|9>>
  %v = add i32 %q, %r
  ret i32 %v
}

; case: fuse-divmod, unless neither comes before the other
define i32 @f(i32 %n) {
  <<%q = sdiv i32 %n, 7|>>
  %c = icmp slt i32 %n, 2
  br i1 %c, label %yes, label %no
yes:
  <<|%q = sdiv i32 %n, 7>>
  ret i32 %q
no:
  %r = srem i32 %n, 7
  ret i32 %r
}
