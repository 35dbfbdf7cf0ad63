; One of each kind of promise and hint.
define noundef nonnull ptr @f(ptr noalias noundef align 8 dereferenceable(16) %p, i32 noundef range(i32 0, 9) %n) mustprogress {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %wide = zext nneg i32 %i to i64
  %at = getelementptr inbounds nuw float, ptr %p, i64 %wide
  %x = load float, ptr %at, align 4, !tbaa !4
  %y = fmul fast float %x, %x
  store float %y, ptr %at, align 4, !tbaa !5
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %head, label %done, !llvm.loop !6, !prof !8
done:
  %kind = load i8, ptr %p, align 1, !range !{i8 0, i8 2}, !noundef !{}
  switch i8 %kind, label %out [ i8 1, label %rare ], !prof !8
rare:
  ret ptr %at
out:
  %q = load ptr, ptr %p, align 8, !nonnull !{}, !align !{i64 8}, !noundef !{}
  ret ptr %q
}

!0 = !{!"C"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"float", !1, i64 0}
!3 = !{!"pair", !2, i64 0, !2, i64 4}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !2, i64 4}
!6 = distinct !{!6, !7, !{!"llvm.loop.vectorize.width", i32 4}}
!7 = !{!"llvm.loop.unroll.count", i32 2}
!8 = !{!"branch_weights", i32 2000, i32 1}
