; Things that are carried as text, and things that are modelled but spelt differently.
%pair = type <{ i8, <2 x i32> }>
$group = comdat any
@0 = private constant %pair <{ i8 1, <2 x i32> <i32 2, i32 3> }>, section "odd", align 2
@distance = global i64 sub (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @cell to i64)), comdat($group)
@cell = thread_local global x86_fp80 0xK3FFF8000000000000000
@other = weak alias i8, ptr @distance
declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
declare double @llvm.sqrt.f64(double) #0
declare void @take(ptr byval(%pair) align 4, i8 zeroext)

define fastcc i32 @f(i32 noundef signext %x, ptr noalias %p, <2 x i32> %v, i256 %wide) #1 {
  %sum = add nsw <2 x i32> %v, <i32 1, i32 poison>
  %lane = extractelement <2 x i32> %sum, i32 0
  %old = atomicrmw add ptr %p, i32 %lane seq_cst, align 4
  %both = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %old, i32 %x)
  %flag = extractvalue { i32, i1 } %both, 1
  %low = trunc i256 %wide to i32
  %shifted = shl nuw i32 %low, %x
  %root = call fast double @llvm.sqrt.f64(double 2.0)
  %whole = fptosi double %root to i32
  tail call void @take(ptr byval(%pair) align 4 @0, i8 zeroext 1)
  %asm = call i32 asm "mov $1, $0 # ` ^ ;", "=r,r"(i32 %whole)
  switch i32 %asm, label %join [ i32 1, label %join i32 2, label %other ]
other:
  br label %join
join:
  %result = phi i32 [ %shifted, %0 ], [ %shifted, %0 ], [ 7, %other ]
  %chosen = select i1 %flag, i32 %result, i32 undef
  ret i32 %chosen
}

attributes #0 = { nounwind speculatable memory(none) }
attributes #1 = { mustprogress nounwind memory(read) "target-cpu"="x86-64" }
