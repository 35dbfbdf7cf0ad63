define void @set(ptr %p) {
  store i32 9, ptr %p
  ret void
}

; case: variable-never-written, unless it is written, passed on, named in data, volatile or visible
@v = <<internal|internal|internal|internal|internal|>> global [2 x i32] [i32 4, i32 5]
@other = global ptr <<null|null|null|@v|null|null>>
define i32 @f(i32 %n) {
  %second = getelementptr i32, ptr @v, i64 1
  <<|store i32 %n, ptr %second|call void @set(ptr %second)|||>>
  %r = load <<||||volatile|>> i32, ptr %second
  ret i32 %r
}

; case: variable-never-written, unless it is written through a choice of pointers
@v = internal global i32 4
@w = global i32 5
define i32 @f(i32 %n) {
  %small = icmp slt i32 %n, 2
  %p = select i1 %small, ptr @v, ptr @w
  <<|store i32 %n, ptr %p>>
  %r = load i32, ptr %p
  ret i32 %r
}

; case: variable-never-read, unless it is read, volatile or visible, or may keep an object reachable
@v = <<internal|internal|internal||internal>> global [2 x i64] zeroinitializer
define i32 @f(i32 %n) {
  %p = inttoptr i32 %n to ptr
  store <<i32 %n|i32 %n|volatile i32 %n|i32 %n|ptr %p>>, ptr @v
  <<|%r = load i32, ptr @v|||>>
  ret i32 <<%n|%r|%n|%n|%n>>
}

; case: variable-never-read, unless the store may be meant for another object
@v = internal global i32 4
@w = global i32 5
define i32 @f(i32 %n) {
  %small = icmp slt i32 %n, 2
  %p = select i1 %small, ptr @v, ptr @w
  store i32 %n, ptr <<@v|%p>>
  %r = load i32, ptr @w
  ret i32 %r
}
