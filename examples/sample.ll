; ModuleID = 'sample.c'
source_filename = "sample.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.point = type { i32, i32 }

@main.primes = internal constant [6 x i32] [i32 2, i32 3, i32 5, i32 7, i32 11, i32 13], align 16
@__const.main.points = private unnamed_addr constant [4 x %struct.point] [%struct.point zeroinitializer, %struct.point { i32 5, i32 9 }, %struct.point { i32 -3, i32 4 }, %struct.point { i32 8, i32 -1 }], align 16
@__const.main.home = private unnamed_addr constant %struct.point { i32 6, i32 1 }, align 4
@.str = private unnamed_addr constant [14 x i8] c"%u %d %ld %d\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local i32 @gcd(i32 noundef %0, i32 noundef %1) #0 !dbg !12 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  store i32 %0, ptr %4, align 4, !tbaa !8
  store i32 %1, ptr %5, align 4, !tbaa !8
  %6 = load i32, ptr %5, align 4, !dbg !15, !tbaa !8
  %7 = icmp eq i32 %6, 0, !dbg !16
  br i1 %7, label %8, label %10, !dbg !17

8:                                                ; preds = %2
  %9 = load i32, ptr %4, align 4, !dbg !18, !tbaa !8
  store i32 %9, ptr %3, align 4, !dbg !19
  br label %16, !dbg !19

10:                                               ; preds = %2
  %11 = load i32, ptr %5, align 4, !dbg !20, !tbaa !8
  %12 = load i32, ptr %4, align 4, !dbg !21, !tbaa !8
  %13 = load i32, ptr %5, align 4, !dbg !22, !tbaa !8
  %14 = urem i32 %12, %13, !dbg !23
  %15 = call i32 @gcd(i32 noundef %11, i32 noundef %14), !dbg !24
  store i32 %15, ptr %3, align 4, !dbg !25
  br label %16, !dbg !25

16:                                               ; preds = %10, %8
  %17 = load i32, ptr %3, align 4, !dbg !26
  ret i32 %17, !dbg !27
}

; Function Attrs: nounwind uwtable
define dso_local i32 @digit_sum(i32 noundef %0) #0 !dbg !28 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %3) #4, !dbg !29
  store i32 0, ptr %3, align 4, !dbg !30, !tbaa !8
  br label %4, !dbg !31

4:                                                ; preds = %12, %1
  %5 = load i32, ptr %2, align 4, !dbg !32, !tbaa !8
  %6 = icmp ugt i32 %5, 0, !dbg !33
  br i1 %6, label %7, label %15, !dbg !34

7:                                                ; preds = %4
  %8 = load i32, ptr %2, align 4, !dbg !35, !tbaa !8
  %9 = urem i32 %8, 10, !dbg !36
  %10 = load i32, ptr %3, align 4, !dbg !37, !tbaa !8
  %11 = add i32 %10, %9, !dbg !38
  store i32 %11, ptr %3, align 4, !dbg !39, !tbaa !8
  br label %12, !dbg !40

12:                                               ; preds = %7
  %13 = load i32, ptr %2, align 4, !dbg !41, !tbaa !8
  %14 = udiv i32 %13, 10, !dbg !42
  store i32 %14, ptr %2, align 4, !dbg !43, !tbaa !8
  br label %4, !dbg !31, !llvm.loop !44

15:                                               ; preds = %4
  %16 = load i32, ptr %3, align 4, !dbg !48, !tbaa !8
  call void @llvm.lifetime.end.p0(ptr %3) #4, !dbg !49
  ret i32 %16, !dbg !50
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local i64 @weighted_sum(ptr noundef %0, i32 noundef %1) #0 !dbg !51 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  %5 = alloca i64, align 8
  %6 = alloca i32, align 4
  store ptr %0, ptr %3, align 8, !tbaa !52
  store i32 %1, ptr %4, align 4, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %5) #4, !dbg !55
  store i64 0, ptr %5, align 8, !dbg !56, !tbaa !57
  call void @llvm.lifetime.start.p0(ptr %6) #4, !dbg !59
  store i32 0, ptr %6, align 4, !dbg !60, !tbaa !8
  br label %7, !dbg !59

7:                                                ; preds = %24, %2
  %8 = load i32, ptr %6, align 4, !dbg !61, !tbaa !8
  %9 = load i32, ptr %4, align 4, !dbg !62, !tbaa !8
  %10 = icmp slt i32 %8, %9, !dbg !63
  br i1 %10, label %12, label %11, !dbg !64

11:                                               ; preds = %7
  call void @llvm.lifetime.end.p0(ptr %6) #4, !dbg !65
  br label %27

12:                                               ; preds = %7
  %13 = load ptr, ptr %3, align 8, !dbg !66, !tbaa !52
  %14 = load i32, ptr %6, align 4, !dbg !67, !tbaa !8
  %15 = sext i32 %14 to i64, !dbg !66
  %16 = getelementptr inbounds i32, ptr %13, i64 %15, !dbg !66
  %17 = load i32, ptr %16, align 4, !dbg !66, !tbaa !8
  %18 = load i32, ptr %6, align 4, !dbg !68, !tbaa !8
  %19 = mul nsw i32 %18, 7, !dbg !69
  %20 = mul nsw i32 %17, %19, !dbg !70
  %21 = sext i32 %20 to i64, !dbg !66
  %22 = load i64, ptr %5, align 8, !dbg !71, !tbaa !57
  %23 = add nsw i64 %22, %21, !dbg !72
  store i64 %23, ptr %5, align 8, !dbg !73, !tbaa !57
  br label %24, !dbg !74

24:                                               ; preds = %12
  %25 = load i32, ptr %6, align 4, !dbg !75, !tbaa !8
  %26 = add nsw i32 %25, 1, !dbg !76
  store i32 %26, ptr %6, align 4, !dbg !77, !tbaa !8
  br label %7, !dbg !65, !llvm.loop !78

27:                                               ; preds = %11
  %28 = load i64, ptr %5, align 8, !dbg !80, !tbaa !57
  call void @llvm.lifetime.end.p0(ptr %5) #4, !dbg !81
  ret i64 %28, !dbg !82
}

; Function Attrs: nounwind uwtable
define dso_local i32 @nearest(ptr noundef %0, i32 noundef %1, i64 %2) #0 !dbg !83 {
  %4 = alloca %struct.point, align 4
  %5 = alloca ptr, align 8
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  %8 = alloca i32, align 4
  store i64 %2, ptr %4, align 4
  store ptr %0, ptr %5, align 8, !tbaa !84
  store i32 %1, ptr %6, align 4, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %7) #4, !dbg !86
  store i32 0, ptr %7, align 4, !dbg !87, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %8) #4, !dbg !88
  store i32 1, ptr %8, align 4, !dbg !89, !tbaa !8
  br label %9, !dbg !88

9:                                                ; preds = %33, %3
  %10 = load i32, ptr %8, align 4, !dbg !90, !tbaa !8
  %11 = load i32, ptr %6, align 4, !dbg !91, !tbaa !8
  %12 = icmp slt i32 %10, %11, !dbg !92
  br i1 %12, label %14, label %13, !dbg !93

13:                                               ; preds = %9
  call void @llvm.lifetime.end.p0(ptr %8) #4, !dbg !94
  br label %36

14:                                               ; preds = %9
  %15 = load ptr, ptr %5, align 8, !dbg !95, !tbaa !84
  %16 = load i32, ptr %8, align 4, !dbg !96, !tbaa !8
  %17 = sext i32 %16 to i64, !dbg !95
  %18 = getelementptr inbounds %struct.point, ptr %15, i64 %17, !dbg !95
  %19 = load i64, ptr %18, align 4, !dbg !97
  %20 = load i64, ptr %4, align 4, !dbg !97
  %21 = call i32 @distance2(i64 %19, i64 %20), !dbg !97
  %22 = load ptr, ptr %5, align 8, !dbg !98, !tbaa !84
  %23 = load i32, ptr %7, align 4, !dbg !99, !tbaa !8
  %24 = sext i32 %23 to i64, !dbg !98
  %25 = getelementptr inbounds %struct.point, ptr %22, i64 %24, !dbg !98
  %26 = load i64, ptr %25, align 4, !dbg !100
  %27 = load i64, ptr %4, align 4, !dbg !100
  %28 = call i32 @distance2(i64 %26, i64 %27), !dbg !100
  %29 = icmp slt i32 %21, %28, !dbg !101
  br i1 %29, label %30, label %32, !dbg !102

30:                                               ; preds = %14
  %31 = load i32, ptr %8, align 4, !dbg !103, !tbaa !8
  store i32 %31, ptr %7, align 4, !dbg !104, !tbaa !8
  br label %32, !dbg !105

32:                                               ; preds = %30, %14
  br label %33, !dbg !106

33:                                               ; preds = %32
  %34 = load i32, ptr %8, align 4, !dbg !107, !tbaa !8
  %35 = add nsw i32 %34, 1, !dbg !108
  store i32 %35, ptr %8, align 4, !dbg !109, !tbaa !8
  br label %9, !dbg !94, !llvm.loop !110

36:                                               ; preds = %13
  %37 = load i32, ptr %7, align 4, !dbg !112, !tbaa !8
  call void @llvm.lifetime.end.p0(ptr %7) #4, !dbg !113
  ret i32 %37, !dbg !114
}

; Function Attrs: nounwind uwtable
define internal i32 @distance2(i64 %0, i64 %1) #0 !dbg !115 {
  %3 = alloca %struct.point, align 4
  %4 = alloca %struct.point, align 4
  store i64 %0, ptr %3, align 4
  store i64 %1, ptr %4, align 4
  %5 = getelementptr inbounds nuw %struct.point, ptr %3, i32 0, i32 0, !dbg !116
  %6 = load i32, ptr %5, align 4, !dbg !116, !tbaa !117
  %7 = getelementptr inbounds nuw %struct.point, ptr %4, i32 0, i32 0, !dbg !119
  %8 = load i32, ptr %7, align 4, !dbg !119, !tbaa !117
  %9 = sub nsw i32 %6, %8, !dbg !120
  %10 = call i32 @square(i32 noundef %9), !dbg !121
  %11 = getelementptr inbounds nuw %struct.point, ptr %3, i32 0, i32 1, !dbg !122
  %12 = load i32, ptr %11, align 4, !dbg !122, !tbaa !123
  %13 = getelementptr inbounds nuw %struct.point, ptr %4, i32 0, i32 1, !dbg !124
  %14 = load i32, ptr %13, align 4, !dbg !124, !tbaa !123
  %15 = sub nsw i32 %12, %14, !dbg !125
  %16 = call i32 @square(i32 noundef %15), !dbg !126
  %17 = add nsw i32 %10, %16, !dbg !127
  ret i32 %17, !dbg !128
}

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 !dbg !129 {
  %1 = alloca i32, align 4
  %2 = alloca [4 x %struct.point], align 16
  %3 = alloca %struct.point, align 4
  store i32 0, ptr %1, align 4
  call void @llvm.lifetime.start.p0(ptr %2) #4, !dbg !130
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %2, ptr align 16 @__const.main.points, i64 32, i1 false), !dbg !131
  call void @llvm.lifetime.start.p0(ptr %3) #4, !dbg !132
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %3, ptr align 4 @__const.main.home, i64 8, i1 false), !dbg !133
  %4 = call i32 @gcd(i32 noundef 1071, i32 noundef 462), !dbg !134
  %5 = call i32 @digit_sum(i32 noundef 987654321), !dbg !135
  %6 = call i64 @weighted_sum(ptr noundef @main.primes, i32 noundef 6), !dbg !136
  %7 = getelementptr inbounds [4 x %struct.point], ptr %2, i64 0, i64 0, !dbg !137
  %8 = load i64, ptr %3, align 4, !dbg !138
  %9 = call i32 @nearest(ptr noundef %7, i32 noundef 4, i64 %8), !dbg !138
  %10 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %4, i32 noundef %5, i64 noundef %6, i32 noundef %9), !dbg !139
  call void @llvm.lifetime.end.p0(ptr %3) #4, !dbg !140
  call void @llvm.lifetime.end.p0(ptr %2) #4, !dbg !140
  ret i32 0, !dbg !141
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

declare !dbg !142 i32 @printf(ptr noundef, ...) #3

; Function Attrs: nounwind uwtable
define internal i32 @square(i32 noundef %0) #0 !dbg !143 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !8
  %3 = load i32, ptr %2, align 4, !dbg !144, !tbaa !8
  %4 = load i32, ptr %2, align 4, !dbg !145, !tbaa !8
  %5 = mul nsw i32 %3, %4, !dbg !146
  ret i32 %5, !dbg !147
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "sample.c", directory: ".", checksumkind: CSK_MD5, checksum: "21117fe2a3c4e729501782d7af711905")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "gcd", scope: !1, file: !1, line: 12, type: !13, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !DILocation(line: 13, column: 9, scope: !12)
!16 = !DILocation(line: 13, column: 11, scope: !12, atomGroup: 1, atomRank: 2)
!17 = !DILocation(line: 13, column: 11, scope: !12, atomGroup: 1, atomRank: 1)
!18 = !DILocation(line: 14, column: 16, scope: !12, atomGroup: 2, atomRank: 2)
!19 = !DILocation(line: 14, column: 9, scope: !12, atomGroup: 2, atomRank: 1)
!20 = !DILocation(line: 15, column: 16, scope: !12)
!21 = !DILocation(line: 15, column: 19, scope: !12)
!22 = !DILocation(line: 15, column: 23, scope: !12)
!23 = !DILocation(line: 15, column: 21, scope: !12)
!24 = !DILocation(line: 15, column: 12, scope: !12, atomGroup: 3, atomRank: 2)
!25 = !DILocation(line: 15, column: 5, scope: !12, atomGroup: 3, atomRank: 1)
!26 = !DILocation(line: 16, column: 1, scope: !12, atomGroup: 4, atomRank: 2)
!27 = !DILocation(line: 16, column: 1, scope: !12, atomGroup: 4, atomRank: 1)
!28 = distinct !DISubprogram(name: "digit_sum", scope: !1, file: !1, line: 18, type: !13, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!29 = !DILocation(line: 19, column: 5, scope: !28)
!30 = !DILocation(line: 19, column: 9, scope: !28, atomGroup: 1, atomRank: 1)
!31 = !DILocation(line: 20, column: 5, scope: !28)
!32 = !DILocation(line: 20, column: 12, scope: !28)
!33 = !DILocation(line: 20, column: 14, scope: !28, atomGroup: 2, atomRank: 1)
!34 = !DILocation(line: 20, column: 5, scope: !28, atomGroup: 3, atomRank: 1)
!35 = !DILocation(line: 21, column: 16, scope: !28)
!36 = !DILocation(line: 21, column: 18, scope: !28)
!37 = !DILocation(line: 21, column: 13, scope: !28)
!38 = !DILocation(line: 21, column: 13, scope: !28, atomGroup: 4, atomRank: 2)
!39 = !DILocation(line: 21, column: 13, scope: !28, atomGroup: 4, atomRank: 1)
!40 = !DILocation(line: 21, column: 9, scope: !28, atomGroup: 6, atomRank: 1)
!41 = !DILocation(line: 20, column: 21, scope: !28)
!42 = !DILocation(line: 20, column: 21, scope: !28, atomGroup: 5, atomRank: 2)
!43 = !DILocation(line: 20, column: 21, scope: !28, atomGroup: 5, atomRank: 1)
!44 = distinct !{!44, !31, !45, !46, !47}
!45 = !DILocation(line: 21, column: 20, scope: !28)
!46 = !{!"llvm.loop.mustprogress"}
!47 = !{!"llvm.loop.unroll.disable"}
!48 = !DILocation(line: 22, column: 12, scope: !28, atomGroup: 8, atomRank: 2)
!49 = !DILocation(line: 23, column: 1, scope: !28)
!50 = !DILocation(line: 22, column: 5, scope: !28, atomGroup: 8, atomRank: 1)
!51 = distinct !DISubprogram(name: "weighted_sum", scope: !1, file: !1, line: 25, type: !13, scopeLine: 25, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!52 = !{!53, !53, i64 0}
!53 = !{!"p1 int", !54, i64 0}
!54 = !{!"any pointer", !10, i64 0}
!55 = !DILocation(line: 26, column: 5, scope: !51)
!56 = !DILocation(line: 26, column: 10, scope: !51, atomGroup: 1, atomRank: 1)
!57 = !{!58, !58, i64 0}
!58 = !{!"long", !10, i64 0}
!59 = !DILocation(line: 27, column: 10, scope: !51)
!60 = !DILocation(line: 27, column: 14, scope: !51, atomGroup: 2, atomRank: 1)
!61 = !DILocation(line: 27, column: 21, scope: !51)
!62 = !DILocation(line: 27, column: 25, scope: !51)
!63 = !DILocation(line: 27, column: 23, scope: !51, atomGroup: 3, atomRank: 1)
!64 = !DILocation(line: 27, column: 5, scope: !51, atomGroup: 4, atomRank: 1)
!65 = !DILocation(line: 27, column: 5, scope: !51)
!66 = !DILocation(line: 28, column: 16, scope: !51)
!67 = !DILocation(line: 28, column: 23, scope: !51)
!68 = !DILocation(line: 28, column: 29, scope: !51)
!69 = !DILocation(line: 28, column: 31, scope: !51)
!70 = !DILocation(line: 28, column: 26, scope: !51)
!71 = !DILocation(line: 28, column: 13, scope: !51)
!72 = !DILocation(line: 28, column: 13, scope: !51, atomGroup: 5, atomRank: 2)
!73 = !DILocation(line: 28, column: 13, scope: !51, atomGroup: 5, atomRank: 1)
!74 = !DILocation(line: 28, column: 9, scope: !51, atomGroup: 7, atomRank: 1)
!75 = !DILocation(line: 27, column: 33, scope: !51)
!76 = !DILocation(line: 27, column: 33, scope: !51, atomGroup: 6, atomRank: 2)
!77 = !DILocation(line: 27, column: 33, scope: !51, atomGroup: 6, atomRank: 1)
!78 = distinct !{!78, !65, !79, !46, !47}
!79 = !DILocation(line: 28, column: 34, scope: !51)
!80 = !DILocation(line: 29, column: 12, scope: !51, atomGroup: 9, atomRank: 2)
!81 = !DILocation(line: 30, column: 1, scope: !51)
!82 = !DILocation(line: 29, column: 5, scope: !51, atomGroup: 9, atomRank: 1)
!83 = distinct !DISubprogram(name: "nearest", scope: !1, file: !1, line: 32, type: !13, scopeLine: 32, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!84 = !{!85, !85, i64 0}
!85 = !{!"p1 _ZTS5point", !54, i64 0}
!86 = !DILocation(line: 33, column: 5, scope: !83)
!87 = !DILocation(line: 33, column: 9, scope: !83, atomGroup: 1, atomRank: 1)
!88 = !DILocation(line: 34, column: 10, scope: !83)
!89 = !DILocation(line: 34, column: 14, scope: !83, atomGroup: 2, atomRank: 1)
!90 = !DILocation(line: 34, column: 21, scope: !83)
!91 = !DILocation(line: 34, column: 25, scope: !83)
!92 = !DILocation(line: 34, column: 23, scope: !83, atomGroup: 3, atomRank: 1)
!93 = !DILocation(line: 34, column: 5, scope: !83, atomGroup: 4, atomRank: 1)
!94 = !DILocation(line: 34, column: 5, scope: !83)
!95 = !DILocation(line: 35, column: 23, scope: !83)
!96 = !DILocation(line: 35, column: 30, scope: !83)
!97 = !DILocation(line: 35, column: 13, scope: !83)
!98 = !DILocation(line: 35, column: 50, scope: !83)
!99 = !DILocation(line: 35, column: 57, scope: !83)
!100 = !DILocation(line: 35, column: 40, scope: !83)
!101 = !DILocation(line: 35, column: 38, scope: !83, atomGroup: 5, atomRank: 2)
!102 = !DILocation(line: 35, column: 38, scope: !83, atomGroup: 5, atomRank: 1)
!103 = !DILocation(line: 36, column: 20, scope: !83, atomGroup: 6, atomRank: 2)
!104 = !DILocation(line: 36, column: 18, scope: !83, atomGroup: 6, atomRank: 1)
!105 = !DILocation(line: 36, column: 13, scope: !83)
!106 = !DILocation(line: 35, column: 66, scope: !83, atomGroup: 8, atomRank: 1)
!107 = !DILocation(line: 34, column: 33, scope: !83)
!108 = !DILocation(line: 34, column: 33, scope: !83, atomGroup: 7, atomRank: 2)
!109 = !DILocation(line: 34, column: 33, scope: !83, atomGroup: 7, atomRank: 1)
!110 = distinct !{!110, !94, !111, !46, !47}
!111 = !DILocation(line: 36, column: 20, scope: !83)
!112 = !DILocation(line: 37, column: 12, scope: !83, atomGroup: 10, atomRank: 2)
!113 = !DILocation(line: 38, column: 1, scope: !83)
!114 = !DILocation(line: 37, column: 5, scope: !83, atomGroup: 10, atomRank: 1)
!115 = distinct !DISubprogram(name: "distance2", scope: !1, file: !1, line: 10, type: !13, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!116 = !DILocation(line: 10, column: 72, scope: !115)
!117 = !{!118, !9, i64 0}
!118 = !{!"point", !9, i64 0, !9, i64 4}
!119 = !DILocation(line: 10, column: 78, scope: !115)
!120 = !DILocation(line: 10, column: 74, scope: !115)
!121 = !DILocation(line: 10, column: 63, scope: !115)
!122 = !DILocation(line: 10, column: 92, scope: !115)
!123 = !{!118, !9, i64 4}
!124 = !DILocation(line: 10, column: 98, scope: !115)
!125 = !DILocation(line: 10, column: 94, scope: !115)
!126 = !DILocation(line: 10, column: 83, scope: !115)
!127 = !DILocation(line: 10, column: 81, scope: !115, atomGroup: 1, atomRank: 2)
!128 = !DILocation(line: 10, column: 56, scope: !115, atomGroup: 1, atomRank: 1)
!129 = distinct !DISubprogram(name: "main", scope: !1, file: !1, line: 40, type: !13, scopeLine: 40, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!130 = !DILocation(line: 42, column: 5, scope: !129)
!131 = !DILocation(line: 42, column: 18, scope: !129, atomGroup: 1, atomRank: 1)
!132 = !DILocation(line: 43, column: 5, scope: !129)
!133 = !DILocation(line: 43, column: 18, scope: !129, atomGroup: 2, atomRank: 1)
!134 = !DILocation(line: 44, column: 30, scope: !129)
!135 = !DILocation(line: 44, column: 46, scope: !129)
!136 = !DILocation(line: 44, column: 68, scope: !129)
!137 = !DILocation(line: 44, column: 101, scope: !129)
!138 = !DILocation(line: 44, column: 93, scope: !129)
!139 = !DILocation(line: 44, column: 5, scope: !129)
!140 = !DILocation(line: 46, column: 1, scope: !129)
!141 = !DILocation(line: 45, column: 5, scope: !129, atomGroup: 4, atomRank: 1)
!142 = !DISubprogram(name: "printf", scope: !1, file: !1, line: 2, type: !13, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!143 = distinct !DISubprogram(name: "square", scope: !1, file: !1, line: 8, type: !13, scopeLine: 8, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!144 = !DILocation(line: 8, column: 35, scope: !143)
!145 = !DILocation(line: 8, column: 39, scope: !143)
!146 = !DILocation(line: 8, column: 37, scope: !143, atomGroup: 1, atomRank: 2)
!147 = !DILocation(line: 8, column: 28, scope: !143, atomGroup: 1, atomRank: 1)
