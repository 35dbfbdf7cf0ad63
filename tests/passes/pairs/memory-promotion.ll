@g = global i32 3
@h = global i32 4
@to_g = global ptr @g
@to_h = global ptr @h
@nowhere = global ptr null
@text = global [4 x i8] c"abc\00"
declare i64 @strlen(ptr)
define i32 @peek() {
  %v = load i32, ptr @g
  ret i32 %v
}

; case: hoist-load, unless the loop may write the place, or the load is volatile
; passes: loop-memory
define i32 @f(i32 %n) {
entry:
  %p = load ptr, ptr @to_g
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = load <<||volatile>> i32, ptr @g
  %at = getelementptr i8, ptr <<@h|%p|@h>>, i32 %i
  store i8 5, ptr %at
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret i32 %v
}

; case: hoist-load from under a test, unless it may trap
; passes: loop-memory
define i32 @f(i32 %n) {
entry:
  %p = load ptr, ptr <<@to_g|@nowhere>>
  %valid = icmp ne ptr %p, null
  <<%seen = load i32, ptr %p|>>
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  br i1 %valid, label %read, label %latch
read:
  %v = load i32, ptr %p
  br label %latch
latch:
  %step = phi i32 [1, %loop], [%v, %read]
  %next = add i32 %i, %step
  %again = icmp slt i32 %next, 10
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}

; case: hoist-load, unless an exit comes before it
; passes: loop-memory
define i32 @f(i32 %n) {
entry:
  %p = load ptr, ptr <<@to_g|@nowhere>>
  %valid = icmp ne ptr %p, null
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %read]
  <<br label %read|br i1 %valid, label %read, label %done>>
read:
  %v = load i32, ptr %p
  %next = add i32 %i, %v
  %again = icmp slt i32 %next, 10
  br i1 %again, label %loop, label %done
done:
  ret i32 %i
}

; case: promote-place, unless something else may read the place, or write it
; passes: effects,loop-memory
define i32 @f(i32 %n) {
entry:
  %p = load ptr, ptr @to_g
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %old = load i32, ptr @g
  %new = add i32 %old, %n
  store i32 %new, ptr @g
  %at = getelementptr i8, ptr %p, i32 %i
  <<|%seen = call i32 @peek()  store volatile i32 %seen, ptr @h|store i8 1, ptr %at>>
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  %v = call i32 @peek()
  ret i32 %v
}

; case: promote-place under a test, unless the function may never have stored there
; passes: loop-memory
define i32 @f(i32 %n) {
entry:
  <<store i32 1, ptr @g|>>
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %hit = icmp sgt i32 %n, %i
  br i1 %hit, label %count, label %latch
count:
  %old = load i32, ptr @g
  %new = add i32 %old, 1
  store i32 %new, ptr @g
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  %v = call i32 @peek()
  ret i32 %v
}

; case: carry-place where the stores must stay, unless something else may write the place
; passes: loop-memory
define i32 @f(i32 %n) {
entry:
  %p = load ptr, ptr @to_g
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %old = load i32, ptr @g
  %new = add i32 %old, %n
  store i32 %new, ptr @g
  %at = getelementptr i8, ptr %p, i32 %i
  %byte = load i8, ptr %at
  <<|store i8 1, ptr %at>>
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  %last = zext i8 %byte to i32
  %v = add i32 %new, %last
  ret i32 %v
}

; case: hoist-call, unless the loop writes what it reads, or it may not run
; passes: effects,loop-memory
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %test]
  %stop = icmp eq i32 %n, 0
  <<br label %test|br label %test|br i1 %stop, label %done, label %test>>
test:
  %at = getelementptr i8, ptr <<@g|@text|@g>>, i64 %i
  store i8 0, ptr %at
  %length = call i64 @strlen(ptr @text)
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %length
  br i1 %again, label %loop, label %done
done:
  %v = trunc i64 %i to i32
  ret i32 %v
}

; case: hoist-load, unless the loop writes its variable, or the slot that a hoisted call has returned
; passes: effects,loop-memory
define ptr @second(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  ret ptr %q
}
define i32 @f(i32 %n) {
entry:
  %s = alloca [4 x i32]
  store [4 x i32] zeroinitializer, ptr %s
  %unknown = load ptr, ptr @to_g
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %at = getelementptr i32, ptr %s, i32 %i
  store i32 %n, ptr %at
  %asked = load i32, ptr %unknown
  <<|%byte = getelementptr i8, ptr @g, i32 %i  store i8 0, ptr %byte>>
  %q = call ptr @second(ptr %s)
  %v = load i32, ptr %q
  %more = add i32 %sum, %v
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
