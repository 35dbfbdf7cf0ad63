@g = global i32 3
@h = global i32 4
@to_g = global ptr @g
@table = global [16 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 8, i32 7, i32 6, i32 5, i32 4, i32 3, i32 2]
@spare = global [16 x i32] zeroinitializer
@to_table = global ptr @table
@text = global [4 x i8] c"abc\00"
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare i64 @strlen(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
define void @touch(ptr %p) {
  store i32 9, ptr %p
  ret void
}
define i32 @peek(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define void @keep(ptr %p) {
  store i32 9, ptr %p
  store ptr %p, ptr @to_g
  ret void
}
define void @disturb() {
  %p = load ptr, ptr @to_g
  store i32 11, ptr %p
  ret void
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}

; case: read-after-write past the next element, unless the index may wrap, or is another
define i32 @f(i32 %n) {
  %i = and i32 %n, 7
  %j = and i32 %n, 3
  %next = add <<nsw i32 %i|i32 %i|nsw i32 %j>>, 1
  %p = getelementptr i32, ptr @table, i32 %i
  %q = getelementptr i32, ptr @table, i32 %next
  store i32 %n, ptr %p
  store i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; case: read-after-write past a field of any element, unless it is the same field
define i32 @f(i32 %n) {
  %i = and i32 %n, 7
  %j = and i32 %n, 3
  %p = getelementptr {i32, i32}, ptr @table, i32 %i, i32 0
  %q = getelementptr {i32, i32}, ptr @table, i32 %j, i32 <<1|0>>
  store i32 %n, ptr %p
  store i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; case: read-after-write past a masked index, unless that reaches the place
define i32 @f(i32 %n) {
  %i = and i32 %n, <<7|15>>
  %p = getelementptr i32, ptr @table, i32 8
  %q = getelementptr i32, ptr @table, i32 %i
  store i32 %n, ptr %p
  store i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; case: read-after-write past a store of another type, unless that is the same, char or none
define i32 @f(i32 %n) {
  %p = load ptr, ptr @to_table
  store i32 %n, ptr @g, !tbaa !5
  store float 1.0, ptr %p<<, !tbaa !6|, !tbaa !5|, !tbaa !4|>>
  %v = load i32, ptr @g, !tbaa !5
  ret i32 %v
}

; case: read-after-write past another parameter, unless none is noalias
define i32 @both(ptr <<noalias|>> %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @f(i32 %n) {
  %v = call i32 @both(ptr @g, ptr <<@h|@g>>)
  ret i32 %v
}

; case: read-after-write past a call, unless the slot has escaped by then
define i32 @f(i32 %n) {
  %s = alloca i32
  <<|call void @keep(ptr %s)>>
  store i32 %n, ptr %s
  call void @disturb()
  %v = load i32, ptr %s
  call void @keep(ptr %s)
  ret i32 %v
}

; case: read-after-write past a call, unless the slot has escaped in an earlier round
define i32 @f(i32 %n) {
entry:
  %s = alloca i32
  br label %loop
loop:
  %first = phi i1 [true, %entry], [false, %latch]
  store i32 %n, ptr %s
  call void @disturb()
  %v = load i32, ptr %s
  br label %latch
latch:
  <<|call void @keep(ptr %s)>>
  br i1 %first, label %loop, label %done
done:
  call void @keep(ptr %s)
  ret i32 %v
}

; case: read-after-write past a call, unless an earlier one has kept the address
; passes: effects,load-store
define i32 @f(i32 %n) {
  %s = alloca i32
  call void <<@touch|@keep>>(ptr %s)
  store i32 %n, ptr %s
  call void @disturb()
  %v = load i32, ptr %s
  ret i32 %v
}

; case: read-after-write of a fresh object, unless it has escaped
; passes: effects,load-store
define i32 @f(i32 %n) {
  %p = call ptr @malloc(i64 4)
  <<|call void @keep(ptr %p)>>
  store i32 %n, ptr %p
  call void @disturb()
  %v = load i32, ptr %p
  ret i32 %v
}

; case: read-after-write past a choice of addresses, unless the slot is among them
define i32 @f(i32 %n) {
  %s = alloca i32
  %odd = trunc i32 %n to i1
  %p = select i1 %odd, ptr @g, ptr <<@h|%s>>
  store i32 %n, ptr %s
  store i32 1, ptr %p
  %v = load i32, ptr %s
  ret i32 %v
}

; case: write-after-write before a free, unless another object is freed
; passes: effects,load-store
define i32 @f(i32 %n) {
  %p = call ptr @malloc(i64 4)
  %q = call ptr @malloc(i64 4)
  call void @keep(ptr %p)
  store i32 %n, ptr %p
  call void @free(ptr <<%p|%q>>)
  ret i32 %n
}

; case: partly-redundant-load, unless no edge has the value, or the load may not run
define i32 @f(i32 %n) {
entry:
  %odd = trunc i32 %n to i1
  br i1 %odd, label %known, label %join
known:
  store i32 %n, ptr <<@g|@h|@g>>
  br label %join
join:
  <<||%ignored = load volatile i32, ptr @h>>
  %v = load i32, ptr @g
  ret i32 %v
}

; case: partly-redundant-load of what the round before has stored, unless that was two rounds ago, or may be overwritten
define i32 @f(i32 %n) {
entry:
  %other = load ptr, ptr @to_table
  br label %loop
loop:
  %i = phi i64 [2, %entry], [%next, %loop]
  %back = sub i64 %i, <<1|2|1>>
  %from = getelementptr i32, ptr @table, i64 %back
  %old = load i32, ptr %from
  %new = add i32 %old, %n
  %to = getelementptr i32, ptr @table, i64 %i
  store i32 %new, ptr %to
  <<||%near = getelementptr i32, ptr %other, i64 %i  store i32 0, ptr %near>>
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 16
  br i1 %again, label %loop, label %done
done:
  ret i32 %new
}

; case: repeated-call, unless what it reads is written
; passes: effects,load-store
define i32 @f(i32 %n) {
  %a = call i64 @strlen(ptr @text)
  store i8 0, ptr <<@g|@text>>
  %b = call i64 @strlen(ptr @text)
  %sum = add i64 %a, %b
  %v = trunc i64 %sum to i32
  ret i32 %v
}

; case: join-stores, unless the places differ, or one is read in its arm
define i32 @f(i32 %n) {
entry:
  %odd = trunc i32 %n to i1
  br i1 %odd, label %left, label %right
left:
  store i32 %n, ptr @g
  <<||call void @disturb()>>
  br label %join
right:
  store i32 1, ptr <<@g|@h|@g>>
  br label %join
join:
  %v = call i32 @peek(ptr @g)
  ret i32 %v
}

; case: copy-of-copy, unless the origin has changed, or the first copy has moved it
define i32 @f(i32 %n) {
  %s = alloca [32 x i32]
  call void @llvm.memmove.p0.p0.i64(ptr <<%s|%s|getelementptr (i32, ptr @table, i32 1)>>, ptr @table, i64 60, i1 false)
  <<|store i32 %n, ptr @table|>>
  call void @llvm.memcpy.p0.p0.i64(ptr @spare, ptr <<%s|%s|getelementptr (i32, ptr @table, i32 1)>>, i64 40, i1 false)
  %v = call i32 @peek(ptr getelementptr (i32, ptr @spare, i32 1))
  ret i32 %v
}

; case: copy-of-fill, unless the fill is shorter
define i32 @f(i32 %n) {
  call void @llvm.memset.p0.i64(ptr @table, i8 1, i64 <<64|32>>, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr @spare, ptr @table, i64 40, i1 false)
  %v = call i32 @peek(ptr getelementptr (i32, ptr @spare, i32 9))
  ret i32 %v
}

; case: copy-of-nothing, unless something has written the slot
define i32 @f(i32 %n) {
  %s = alloca [32 x i32]
  <<|call void @touch(ptr %s)>>
  call void @llvm.memcpy.p0.p0.i64(ptr @spare, ptr %s, i64 40, i1 false)
  %v = call i32 @peek(ptr @spare)
  ret i32 %v
}

; case: build-in-place, unless the destination is read before the copy, or the source after it, or the source escapes
; passes: effects,load-store
define i32 @f(i32 %n) {
  %result = alloca [16 x i32]
  %s = alloca [16 x i32]
  store i32 %n, ptr %result
  call void @llvm.lifetime.start.p0(ptr %s)
  call void <<@touch|@touch|@touch|@keep>>(ptr %s)
  %old = call i32 @peek(ptr <<@g|%result|@g|@g>>)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %s, i64 64, i1 false)
  <<||store i32 0, ptr %s  call void @touch(ptr %s)|>>
  call void @llvm.lifetime.end.p0(ptr %s)
  %new = call i32 @peek(ptr %result)
  %v = add i32 %old, %new
  ret i32 %v
}

; case: build-in-place before a branch, unless the other way needs the old content
; passes: effects,load-store
define i32 @f(i32 %n) {
entry:
  %result = alloca [16 x i32]
  %s = alloca [16 x i32]
  <<|store i32 %n, ptr %result>>
  call void @touch(ptr %s)
  %odd = trunc i32 %n to i1
  br i1 %odd, label %copy, label %other
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %s, i64 64, i1 false)
  br label %join
other:
  <<call void @touch(ptr %result)|>>
  br label %join
join:
  %v = call i32 @peek(ptr %result)
  ret i32 %v
}

; case: read-in-place, unless the slot is written, or the constant is less aligned
; passes: effects,load-store
@fixed = constant [2 x i32] [i32 5, i32 6], align <<4|4|1>>
define i32 @f(i32 %n) {
  %s = alloca [2 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @fixed, i64 8, i1 false)
  <<|call void @touch(ptr %s)|>>
  %i = and i32 %n, 1
  %p = getelementptr i32, ptr %s, i32 %i
  %v = call i32 @peek(ptr %p)
  ret i32 %v
}

; case: copy-of-word, unless it is longer, or volatile
define i32 @f(i32 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr getelementptr (i8, ptr @table, i32 2), ptr @table, i64 <<4|12|4>>, i1 <<false|false|true>>)
  %v = call i32 @peek(ptr getelementptr (i32, ptr @table, i32 1))
  ret i32 %v
}
