@g = global i32 3

; case: join-tests, unless the values have a gap
define i32 @f(i32 %n) {
  %a = icmp slt i32 %n, 6
  %b = icmp eq i32 %n, <<6|77>>
  %c = or i1 %a, %b
  %v = zext i1 %c to i32
  ret i32 %v
}

; case: join-branches, unless something happens between them, or they give different values
define i32 @f(i32 %n) {
entry:
  %a = icmp sge i32 %n, -1
  br i1 %a, label %second, label %no
second:
  <<|store i32 %n, ptr @g|>>
  %b = icmp sle i32 %n, 6
  br i1 %b, label %yes, label %no
yes:
  ret i32 1
no:
  %v = phi i32 [2, %entry], [<<2|2|3>>, %second]
  ret i32 %v
}

; case: tests-to-switch, unless one test is of another value
define i32 @f(i32 %n) {
  %m = load i32, ptr @g
  %a = icmp eq i32 %n, 0
  br i1 %a, label %one, label %second
second:
  %b = icmp ne i32 %n, 6
  br i1 %b, label %third, label %two
third:
  %c = icmp eq i32 <<%n|%m>>, 77
  br i1 %c, label %one, label %fourth
fourth:
  %d = icmp eq i32 %n, -1
  br i1 %d, label %two, label %other
one:
  ret i32 1
two:
  ret i32 2
other:
  ret i32 3
}
