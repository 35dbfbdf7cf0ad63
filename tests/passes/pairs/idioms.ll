@to = global {[4 x i32], [96 x i32]} {[4 x i32] [i32 1, i32 2, i32 3, i32 4], [96 x i32] zeroinitializer}
@from = global {[4 x i32], [96 x i32]} {[4 x i32] [i32 5, i32 6, i32 7, i32 8], [96 x i32] zeroinitializer}

; case: loop-to-memset, unless the bytes differ, there are gaps, or the store is volatile
define i32 @f(i32 %n) {
entry:
  %count = sext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [1, %entry], [%next, %body]
  %again = icmp slt i64 %i, %count
  br i1 %again, label %body, label %done
body:
  %p = getelementptr i32, ptr @to, i64 %i
  store <<|||volatile>> i32 <<-1|1|-1|-1>>, ptr %p
  %next = add i64 %i, <<1|1|2|1>>
  br label %loop
done:
  %second = getelementptr i32, ptr @to, i64 2
  %r = load i32, ptr %second
  ret i32 %r
}

; case: loop-to-memset, unless the loop reads the array
@sum = global i32 0
define i32 @f(i32 %n) {
entry:
  %count = sext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [1, %entry], [%next, %body]
  %again = icmp slt i64 %i, %count
  br i1 %again, label %body, label %done
body:
  %p = getelementptr i32, ptr @to, i64 %i
  store i32 0, ptr %p
  %q = getelementptr i32, ptr <<@from|@to>>, i64 3
  %v = load i32, ptr %q
  store i32 %v, ptr @sum
  %next = add i64 %i, 1
  br label %loop
done:
  %second = getelementptr i32, ptr @to, i64 2
  %r = load i32, ptr %second
  ret i32 %r
}

; case: loop-to-memset, unless the program defines that function
define ptr @<<fill|memset>>(ptr %p, i32 %byte, i64 %length) {
  ret ptr %p
}
define i32 @f(i32 %n) {
entry:
  %count = sext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [1, %entry], [%next, %body]
  %again = icmp slt i64 %i, %count
  br i1 %again, label %body, label %done
body:
  %p = getelementptr i32, ptr @to, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 1
  br label %loop
done:
  %second = getelementptr i32, ptr @to, i64 2
  %r = load i32, ptr %second
  ret i32 %r
}

; case: loop-to-memcpy, unless the value is changed
define i32 @f(i32 %n) {
entry:
  %count = sext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [1, %entry], [%next, %body]
  %again = icmp slt i64 %i, %count
  br i1 %again, label %body, label %done
body:
  %q = getelementptr i32, ptr @from, i64 %i
  %v = load i32, ptr %q
  %w = add i32 <<0|%v>>, 1
  %p = getelementptr i32, ptr @to, i64 %i
  store i32 <<%v|%w>>, ptr %p
  %next = add i64 %i, 1
  br label %loop
done:
  %second = getelementptr i32, ptr @to, i64 2
  %r = load i32, ptr %second
  ret i32 %r
}

; case: loop-to-memmove, unless a round reads what an earlier one has written
define i32 @f(i32 %n) {
entry:
  %count = sext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [1, %entry], [%next, %body]
  %again = icmp slt i64 %i, %count
  br i1 %again, label %body, label %done
body:
  %j = add i64 %i, <<1|-1>>
  %q = getelementptr i32, ptr @to, i64 %j
  %v = load i32, ptr %q
  %p = getelementptr i32, ptr @to, i64 %i
  store i32 %v, ptr %p
  %next = add i64 %i, 1
  br label %loop
done:
  %second = getelementptr i32, ptr @to, i64 2
  %r = load i32, ptr %second
  ret i32 %r
}
