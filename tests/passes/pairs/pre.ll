@g = global i32 3

; case: partially-redundant, unless no edge has the product
define i32 @f(i32 %n) {
entry:
  %m = load i32, ptr @g
  %c = icmp slt i32 %n, 2
  br i1 %c, label %left, label %right
left:
  %early = <<mul|add>> i32 %m, %n
  store i32 %early, ptr @g
  br label %join
right:
  %k = add i32 %m, 5
  br label %join
join:
  %x = phi i32 [%m, %left], [%k, %right]
  %v = mul i32 %x, %n
  ret i32 %v
}

; case: partially-redundant for an element, unless two aggregates are not put together here
@pair = global {i32, i32} {i32 4, i32 5}
define i32 @f(i32 %n) {
entry:
  %c = icmp slt i32 %n, 2
  br i1 %c, label %left, label %right
left:
  %a = <<insertvalue {i32, i32} zeroinitializer, i32 %n, 1|load {i32, i32}, ptr @pair>>
  br label %join
right:
  %b = load {i32, i32}, ptr @pair
  br label %join
join:
  %x = phi {i32, i32} [%a, %left], [%b, %right]
  %v = extractvalue {i32, i32} %x, 1
  ret i32 %v
}
