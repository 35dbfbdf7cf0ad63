@g = global i32 3

; case: tail-recursion-to-loop, unless something follows the call, or its result is changed
define i32 @f(i32 %n) {
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %more
more:
  %m = sub i32 %n, 2
  %r = call i32 @f(i32 %m)
  <<|store i32 %n, ptr @g|%s = shl i32 %r, 1>>
  ret i32 <<%r|%r|%s>>
done:
  ret i32 %n
}

; case: tail-recursion-to-loop, unless the call or the function forbids it, or the linker may pick another body
define <<||||weak>> i32 @f(i32 %n) <<||"disable-tail-calls"="true"|"instrument-function-entry"="enter"|>> {
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %more
more:
  %m = sub i32 %n, 2
  %r = <<|notail|||>> call i32 @f(i32 %m)
  ret i32 %r
done:
  ret i32 %n
}

; case: tail-recursion-to-loop, unless the activations can be told apart
; runs: no
declare void @work(ptr)
declare i32 @setjmp(ptr) returns_twice
declare ptr @llvm.returnaddress(i32)
define i32 @f(i32 %n) {
  <<%p = getelementptr i8, ptr @g, i64 1|%p = alloca i32|%p = alloca i8, i32 %n|%p = call ptr @llvm.returnaddress(i32 0)|%j = call i32 @setjmp(ptr @g)  %p = inttoptr i32 %j to ptr>>
  call void @work(ptr %p)
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %more
more:
  %m = sub i32 %n, 2
  %r = call i32 @f(i32 %m)
  ret i32 %r
done:
  ret i32 %n
}

; case: tail-recursion-to-loop, unless the loader may pick another body
define i32 @f(i32 %n) {
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %more
more:
  %m = sub i32 %n, 2
  %r = call i32 @f(i32 %m)
  ret i32 %r
done:
  ret i32 %n
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 <<0|1>>}

; case: recursion-to-accumulator, unless the op is not associative, the result is used twice, or the operand is read later
define i32 @f(i32 %n) {
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %more
more:
  %m = sub i32 %n, 2
  %r = call i32 @f(i32 %m)
  <<|||%later = load i32, ptr @g>>
  %s = <<mul|sub|mul|mul>> i32 <<%n|%n|%r|%later>>, %r
  %t = <<mul|sub|mul|mul>> i32 %s, 3
  ret i32 %t
done:
  ret i32 5
}

; case: recursion-to-accumulator, beside a plain tail call and another op, unless a result must be returned as it is
define i32 @other(i32 %n) { ret i32 -1 }
define i32 @f(i32 %n) {
  %m = sub i32 %n, 1
  %kind = and i32 %n, 3
  %small = icmp slt i32 %n, 0
  br i1 %small, label %done, label %more
more:
  switch i32 %kind, label %plain [i32 0, label %masked  i32 1, label %added]
plain:
  %a = call i32 @f(i32 %m)
  ret i32 %a
masked:
  %b = call i32 @f(i32 %m)
  %less = and i32 %b, -3
  ret i32 %less
added:
  %c = call i32 @f(i32 %m)
  %sum = add i32 %c, %n
  ret i32 %sum
done:
  %d = <<|musttail>> call i32 @other(i32 %n)
  ret i32 %d
}
