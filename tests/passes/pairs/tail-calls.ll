@g = global i32 3
define i32 @callee(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; case: mark-tail-call, unless an effect follows, the call forbids it, or the caller has a frame
define i32 @f(i32 %n) {
  <<|||%slot = alloca i32  store i32 %n, ptr %slot>>
  %r = <<||notail|>> call i32 @callee(ptr <<@g|@g|@g|%slot>>)
  <<|store i32 %n, ptr @g||>>
  ret i32 %r
}
