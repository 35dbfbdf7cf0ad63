@g = global i32 3
@text = constant [6 x i8] c"hello\00"
@buffer = global [8 x i8] c"help\00\00\00\00"
declare i32 @personality(...)

; case: call-cannot-unwind, unless something in the callee may, or the linker may pick another body
; passes: effects,calls
; runs: no
declare void @unknown()
declare void @quiet() nounwind
define <<||weak|linkonce_odr>> void @callee(i32 %n) {
  call void <<@quiet|@unknown|@quiet|@quiet>>()
  call void @callee(i32 %n)
  ret void
}
define i32 @f(i32 %n) personality ptr @personality {
  invoke void @callee(i32 %n) to label %done unwind label %pad
done:
  ret i32 %n
pad:
  %e = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %e
}

; case: call-cannot-return, unless the callee may
; passes: effects,calls
define void @stop(i32 %n) {
  br label %again
again:
  br i1 true, label %again, label <<%again|%done>>
done:
  ret void
}
define i32 @f(i32 %n) {
  %odd = icmp eq i32 %n, 12345
  br i1 %odd, label %bad, label %good
bad:
  call void @stop(i32 %n)
  store i32 1, ptr @g
  br label %good
good:
  %r = phi i32 [1, %bad], [%n, %0]
  ret i32 %r
}

; case: code-after-call, unless the call may return
; runs: no
declare void @thrower() <<noreturn|>>
define i32 @f(i32 %n) personality ptr @personality {
  invoke void @thrower() to label %done unwind label %pad
done:
  store i32 1, ptr @g
  ret i32 %n
pad:
  %e = landingpad {ptr, i32} catch ptr null
  ret i32 0
}

; case: unused-call, unless the callee writes, is volatile, loops or recurses, or its result is needed
; passes: effects,calls
define i32 @callee(i32 %n) {
  %v = load <<||volatile|||>> i32, ptr @g
  <<|store i32 %n, ptr @g||||>>
  br label %test
test:
  %never = icmp eq i32 %v, 12345
  br i1 %never, label %rare, label %done
rare:
  <<||||call i32 @callee(i32 %n)|>>
  br label <<%done|%done|%done|%test|%done|%done>>
done:
  ret i32 %v
}
define i32 @f(i32 %n) {
  %r = call i32 @callee(i32 %n)
  ret i32 <<%n|%n|%n|%n|%n|%r>>
}

; case: unused-allocation, unless the object is read or kept, or `malloc` is no builtin
@kept = global ptr null
declare ptr @malloc(i64)
declare void @free(ptr)
define i32 @f(i32 %n) {
  %p = call ptr @malloc(i64 4) <<|||nobuiltin>>
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %bad, label %good
good:
  store i32 %n, ptr %p
  <<|%v = load i32, ptr %p|store ptr %p, ptr @kept|>>
  call void @free(ptr %p)
  ret i32 <<%n|%v|%n|%n>>
bad:
  ret i32 -1
}

; case: unused-allocation, by a `new` expression, unless the operator is called by its name
; runs: no
declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPv(ptr) nobuiltin nounwind
define i32 @f(i32 %n) personality ptr @personality {
  %p = invoke ptr @_Znwm(i64 4) <<builtin|>> to label %done unwind label %pad
done:
  store i32 %n, ptr %p
  call void @_ZdlPv(ptr %p) builtin
  ret i32 %n
pad:
  %e = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %e
}

; case: free-of-null, unless the program has its own `free`
<<declare void @free(ptr)|define void @free(ptr %p) { store i32 1, ptr @g  ret void }>>
define i32 @f(i32 %n) {
  call void @free(ptr null)
  %v = load i32, ptr @g
  ret i32 %v
}

; case: constant-library-call, unless the string can change, or the caller allows no builtins
declare i64 @strlen(ptr)
define i32 @f(i32 %n) <<||"no-builtins">> {
  %rest = getelementptr i8, ptr <<@text|@buffer|@text>>, i64 2
  %length = call i64 @strlen(ptr %rest)
  %r = trunc i64 %length to i32
  ret i32 %r
}

; case: constant-library-call, unless the declaration is not that of the standard
; runs: no
declare <<i64|i32>> @strlen(ptr)
define <<i64|i32>> @f(i32 %n) {
  %length = call <<i64|i32>> @strlen(ptr @text)
  ret <<i64|i32>> %length
}

; case: expand-library-call, unless the order of the bytes matters
declare i32 @memcmp(ptr, ptr, i64)
define i32 @f(i32 %n) {
  %order = call i32 @memcmp(ptr @text, ptr @buffer, i64 5)
  %test = icmp <<eq|slt>> i32 %order, 0
  %r = zext i1 %test to i32
  ret i32 %r
}
