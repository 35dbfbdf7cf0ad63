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

; case: replace-test, unless the product may wrap to an equal value, or the old variable is still needed
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [%n, %entry], [%more, %loop]
  %product = mul i32 %i, <<7|-1073741824|7>>
  %more = xor i32 %sum, %product
  %next = add i32 %i, 1
  %again = icmp <<slt|ne|slt>> i32 %next, 9
  br i1 %again, label %loop, label %done
done:
  ret i32 <<%more|%more|%i>>
}

; case: reduce-product of an extended counter, unless that may wrap
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %body]
  %sum = phi i64 [0, %entry], [%more, %body]
  %again = icmp <<slt|sle>> i32 %i, %n
  br i1 %again, label %body, label %done
body:
  %wide = sext i32 %i to i64
  %product = mul i64 %wide, 160
  %more = xor i64 %sum, %product
  %next = add i32 %i, 1
  br label %loop
done:
  %r = trunc i64 %sum to i32
  ret i32 %r
}

; case: test-for-end, unless the counter may start beyond its bound
define i32 @f(i32 %n) {
entry:
  %any = icmp <<sgt|ne>> i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %r = phi i32 [-1, %entry], [%i, %loop]
  ret i32 %r
}
