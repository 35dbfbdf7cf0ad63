@g = global i32 3
@p = global ptr @g
declare i32 @llvm.umin.i32(i32, i32)
declare {i32, i1} @llvm.uadd.with.overflow.i32(i32, i32)

; case: known-test, unless the range reaches the bound
define i32 @f(i32 %n) {
  %r = urem i32 %n, <<10|12>>
  %s = add i32 %r, 1
  %c = icmp ule i32 %s, 10
  %v = zext i1 %c to i32
  ret i32 %v
}

; case: known-way under a stronger test, unless that has the other sign, or is weaker
define i32 @f(i32 %n) {
  %c = icmp <<ult|slt|ult>> i32 %n, <<5|5|9>>
  br i1 %c, label %again, label %no
again:
  %d = icmp ult i32 %n, 7
  br i1 %d, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; case: known-way by a chain of variables, unless no link is strict, or the signs differ
define i32 @f(i32 %n) {
  %m = load i32, ptr @g
  %k = mul i32 %n, %n
  %c = icmp <<ult|ule|slt>> i32 %n, %m
  br i1 %c, label %second, label %no
second:
  %d = icmp ule i32 %m, %k
  br i1 %d, label %third, label %no
third:
  %e = icmp ult i32 %n, %k
  br i1 %e, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; case: known-way after an access, unless that is volatile, or null may be valid
define i32 @f(i32 %n) <<||null_pointer_is_valid>> {
  %p = load ptr, ptr @p
  store <<|volatile|>> i32 %n, ptr %p
  %c = icmp eq ptr %p, null
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; case: known-phi, unless the way that changes it can be taken
define i32 @f(i32 %n) {
entry:
  br label %head
head:
  %x = phi i32 [1, %entry], [%y, %latch]
  %i = phi i32 [0, %entry], [%next, %latch]
  %c = icmp <<ne|eq>> i32 %x, 1
  br i1 %c, label %change, label %latch
change:
  br label %latch
latch:
  %y = phi i32 [%x, %head], [2, %change]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret i32 %y
}

; case: known-choice, unless the branch is on another test
define i32 @f(i32 %n) {
  %c = icmp slt i32 %n, 2
  %d = icmp ult i32 %n, 2
  %v = select i1 %c, i32 %n, i32 9
  br i1 <<%c|%d>>, label %yes, label %no
yes:
  ret i32 %v
no:
  ret i32 2
}

; case: dead-case, unless the selector reaches every case and more
define i32 @f(i32 %n) {
  %s = and i32 %n, <<6|7>>
  switch i32 %s, label %other [i32 1, label %one  i32 2, label %two]
one:
  ret i32 1
two:
  ret i32 2
other:
  ret i32 3
}

; case: dead-case for a default, unless a value is left for it
define i32 @f(i32 %n) {
  %s = and i32 %n, <<1|3>>
  switch i32 %s, label %other [i32 1, label %one  i32 0, label %two]
one:
  ret i32 1
two:
  ret i32 2
other:
  ret i32 3
}

; case: tested-value, unless the use lies on the other way
define i32 @f(i32 %n) {
  %c = icmp <<eq|ne>> i32 %n, 6
  br i1 %c, label %yes, label %no
yes:
  %v = mul i32 %n, %n
  ret i32 %v
no:
  ret i32 2
}

; case: phi-of-equals, unless the constant is another
define i32 @f(i32 %n) {
entry:
  %c = icmp eq i32 %n, 6
  br i1 %c, label %join, label %arm
arm:
  store i32 %n, ptr @g
  br label %join
join:
  %v = phi i32 [<<6|7>>, %entry], [%n, %arm]
  ret i32 %v
}

; case: test-of-choice, unless both choices may be null
define i32 @f(i32 %n) {
  %c = icmp slt i32 %n, 2
  %q = load ptr, ptr @p
  %r = select i1 %c, ptr <<@g|%q>>, ptr null
  %d = icmp eq ptr %r, null
  %v = zext i1 %d to i32
  ret i32 %v
}

; case: no-overflow, unless the sum may be too large
define i32 @f(i32 %n) {
  %r = lshr i32 %n, <<1|0>>
  %pair = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %r, i32 9)
  %c = extractvalue {i32, i1} %pair, 1
  %v = zext i1 %c to i32
  ret i32 %v
}

; case: known-extreme, unless either may be less
define i32 @f(i32 %n) {
  %r = and i32 %n, 7
  %v = call i32 @llvm.umin.i32(i32 %r, i32 <<7|6>>)
  ret i32 %v
}

; case: known-test in a quick run, unless the function has no loop
; passes: propagate(quick=true)
@rounds = global i32 0
define i32 @f(i32 %n) {
entry:
  br label %body
body:
  %r = urem i32 %n, 10
  %c = icmp ule i32 %r, 10
  %v = zext i1 %c to i32
  %old = load i32, ptr @rounds
  %next = add i32 %old, 1
  store i32 %next, ptr @rounds
  %more = icmp slt i32 %next, 3
  br i1 %more, label <<%body|%done>>, label %done
done:
  ret i32 %v
}
