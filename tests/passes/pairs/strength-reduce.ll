; case: reduce-product, unless the factor is a power of two or changes, or the step changes
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [1, %entry], [%next, %loop]
  %sum = phi i32 [%n, %entry], [%more, %loop]
  %product = mul i32 %i, <<7|8|%sum|7>>
  %more = xor i32 %sum, %product
  %next = add i32 %i, <<1|1|1|%i>>
  %again = icmp slt i32 %next, 9
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; case: replace-test, unless the product may wrap, also to an equal value, or the old variable is still needed
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [%n, %entry], [%more, %loop]
  %product = mul i32 %i, <<7|500000001|-1073741824|7>>
  %more = xor i32 %sum, %product
  %next = add i32 %i, 1
  %again = icmp <<slt|slt|ne|slt>> i32 %next, 9
  br i1 %again, label %loop, label %done
done:
  ret i32 <<%more|%more|%more|%i>>
}
