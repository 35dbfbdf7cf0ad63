@g = global i32 3

; case: unused-parameters, unless all are used, or there may be calls that we do not see
@table = global ptr <<null|null|@callee|null>>
define <<internal|internal|internal|>> i32 @callee(i32 %a, i32 %b, i32 %c) {
  %r = sub i32 %c, %a
  %s = add i32 %r, <<1|%b|1|1>>
  ret i32 %s
}
define i32 @f(i32 %n) {
  %r = call i32 @callee(i32 %n, i32 5, i32 9)
  ret i32 %r
}

; case: unused-parameters, that are only handed on in recursion, unless at another place
define internal i32 @down(i32 %idle, i32 %n, i32 %last) {
  %done = icmp slt i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %m = sub i32 %n, 7
  %r = call i32 @down(i32 %idle, i32 %m, i32 <<%n|%idle>>)
  ret i32 %r
end:
  ret i32 %last
}
define i32 @f(i32 %n) {
  %r = call i32 @down(i32 1, i32 %n, i32 2)
  ret i32 %r
}

; case: unused-results, unless one caller needs them
define internal i32 @callee(i32 %n) {
  store i32 %n, ptr @g
  ret i32 %n
}
define i32 @f(i32 %n) {
  %a = call i32 @callee(i32 1)
  %b = call i32 @callee(i32 %n)
  %v = load i32, ptr @g
  ret i32 <<%v|%a>>
}

; case: pass-values, unless a value may change first, the load is volatile, or no caller has the object in a slot
define internal i32 @sum(ptr %p, ptr %other) {
  <<|store i32 1, ptr %other||>>
  %a = load <<||volatile|>> i32, ptr %p
  %q = getelementptr i32, ptr %p, i64 1
  %b = load i32, ptr %q
  store i32 2, ptr %other
  %r = sub i32 %a, %b
  ret i32 %r
}
@pair = global [2 x i32] [i32 1, i32 2]
define i32 @f(i32 %n) {
  %slot = alloca [2 x i32]
  store i32 %n, ptr %slot
  %second = getelementptr i32, ptr %slot, i64 1
  store i32 5, ptr %second
  %r = call i32 @sum(ptr <<%slot|%slot|%slot|@pair>>, ptr %slot)
  ret i32 %r
}

; case: pass-values, that are read only sometimes, unless a caller's pointer may be invalid
define internal i32 @get(ptr %p, i1 %is_valid) {
  br i1 %is_valid, label %valid, label %invalid
valid:
  %v = load i32, ptr %p
  ret i32 %v
invalid:
  ret i32 0
}
define i32 @f(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  %a = call i32 @get(ptr %slot, i1 true)
  %b = call i32 @get(ptr <<%slot|null>>, i1 false)
  %r = add i32 %a, %b
  ret i32 %r
}
