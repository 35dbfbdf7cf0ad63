@g = global i32 3

; case: unused-load, unless its result is used, or it is volatile
define i32 @f(i32 %n) {
  %v = load <<||volatile>> i32, ptr @g
  ret i32 <<%n|%v|%n>>
}
