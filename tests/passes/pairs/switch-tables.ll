@g = global i32 3

; case: switch-to-table, unless a case has an effect, or the table would be nearly empty
define i32 @f(i32 %n) {
entry:
  switch i32 %n, label %join [i32 -1, label %a  i32 0, label %b  i32 <<6|6|77>>, label %c]
a:
  <<|store i32 %n, ptr @g|>>
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %v = phi i32 [9, %entry], [4, %a], [1, %b], [7, %c]
  ret i32 %v
}

; case: add-tables, unless the values lie on a line
define i32 @f(i32 %n) {
entry:
  switch i32 %n, label %join [i32 -1, label %a  i32 0, label %b  i32 1, label %c]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %v = phi i32 [9, %entry], [4, %a], [1, %b], [<<7|-2>>, %c]
  ret i32 %v
}
