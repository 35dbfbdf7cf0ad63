; ModuleID = 'library.c'
source_filename = "library.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.__jmp_buf_tag = type { [8 x i64], i32, %struct.__sigset_t }
%struct.__sigset_t = type { [16 x i64] }
%struct.big = type { i64, i64, i64 }
%struct.mixed = type { double, i32 }
%struct.lconv = type { ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8 }
%struct.__va_list_tag = type { i32, i32, ptr, ptr }
%struct.div_t = type { i32, i32 }
%struct.ldiv_t = type { i64, i64 }
%struct.tm = type { i32, i32, i32, i32, i32, i32, i32, i32, i32, i64, ptr }
%struct._IO_FILE = type { i32, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, i32, i32, i64, i16, i8, [1 x i8], ptr, i64, ptr, ptr, ptr, ptr, i64, i32, [20 x i8] }

@.str = private unnamed_addr constant [12 x i8] c"constructor\00", align 1
@.str.1 = private unnamed_addr constant [11 x i8] c"destructor\00", align 1
@.str.2 = private unnamed_addr constant [22 x i8] c"argc == 1 && !argv[1]\00", align 1
@.str.3 = private unnamed_addr constant [10 x i8] c"library.c\00", align 1
@__PRETTY_FUNCTION__.main = private unnamed_addr constant [23 x i8] c"int main(int, char **)\00", align 1
@.str.4 = private unnamed_addr constant [9 x i8] c"abc,d,,e\00", align 1
@.str.5 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@.str.6 = private unnamed_addr constant [9 x i8] c"%d %Lg: \00", align 1
@printing.floats = internal constant [12 x ptr] [ptr @.str.7, ptr @.str.8, ptr @.str.9, ptr @.str.10, ptr @.str.11, ptr @.str.12, ptr @.str.13, ptr @.str.14, ptr @.str.15, ptr @.str.16, ptr @.str.17, ptr @.str.18], align 16
@.str.7 = private unnamed_addr constant [3 x i8] c"%f\00", align 1
@.str.8 = private unnamed_addr constant [5 x i8] c"%.0f\00", align 1
@.str.9 = private unnamed_addr constant [6 x i8] c"%#.0f\00", align 1
@.str.10 = private unnamed_addr constant [3 x i8] c"%e\00", align 1
@.str.11 = private unnamed_addr constant [5 x i8] c"%.0e\00", align 1
@.str.12 = private unnamed_addr constant [3 x i8] c"%g\00", align 1
@.str.13 = private unnamed_addr constant [4 x i8] c"%#g\00", align 1
@.str.14 = private unnamed_addr constant [6 x i8] c"%.14g\00", align 1
@.str.15 = private unnamed_addr constant [3 x i8] c"%a\00", align 1
@.str.16 = private unnamed_addr constant [5 x i8] c"%.1a\00", align 1
@.str.17 = private unnamed_addr constant [9 x i8] c"%+010.2f\00", align 1
@.str.18 = private unnamed_addr constant [6 x i8] c"%-9G|\00", align 1
@printing.values = internal constant [12 x double] [double 0.000000e+00, double -0.000000e+00, double 5.000000e-01, double 2.500000e+00, double 1.000000e-05, double 0x412E847D00000000, double 0x419D6F3454000000, double 1.000000e+22, double 4.940660e-324, double 1.000000e-01, double 0x7FF0000000000000, double 0x7FF8000000000000], align 16
@.str.19 = private unnamed_addr constant [25 x i8] c"%.20Lf %Lg %La %.30f %g\0A\00", align 1
@.str.20 = private unnamed_addr constant [65 x i8] c"%5d|%-5d|%05d|%+d|% d|%.3d|%.0d|%#o|%#x|%#X|%hhd|%hu|%lld|%zu%n\0A\00", align 1
@.str.21 = private unnamed_addr constant [32 x i8] c"%d|%*d|%.*s|%c|%%|%p|%ls|%#.0o\0A\00", align 1
@.str.22 = private unnamed_addr constant [4 x i8] c"abc\00", align 1
@.str.23 = private unnamed_addr constant [5 x i32] [i32 119, i32 105, i32 100, i32 101, i32 0], align 4
@.str.24 = private unnamed_addr constant [7 x i8] c"%d %s\0A\00", align 1
@.str.25 = private unnamed_addr constant [3 x i8] c"%d\00", align 1
@stdout = external global ptr, align 8
@parsing.texts = internal constant [19 x ptr] [ptr @.str.26, ptr @.str.27, ptr @.str.28, ptr @.str.29, ptr @.str.30, ptr @.str.31, ptr @.str.32, ptr @.str.33, ptr @.str.34, ptr @.str.35, ptr @.str.36, ptr @.str.37, ptr @.str.38, ptr @.str.39, ptr @.str.40, ptr @.str.41, ptr @.str.42, ptr @.str.43, ptr @.str.44], align 16
@.str.26 = private unnamed_addr constant [6 x i8] c" -12x\00", align 1
@.str.27 = private unnamed_addr constant [5 x i8] c"0x1F\00", align 1
@.str.28 = private unnamed_addr constant [3 x i8] c"0x\00", align 1
@.str.29 = private unnamed_addr constant [4 x i8] c"077\00", align 1
@.str.30 = private unnamed_addr constant [21 x i8] c"99999999999999999999\00", align 1
@.str.31 = private unnamed_addr constant [21 x i8] c"-9223372036854775808\00", align 1
@.str.32 = private unnamed_addr constant [2 x i8] c"+\00", align 1
@.str.33 = private unnamed_addr constant [4 x i8] c"1e3\00", align 1
@.str.34 = private unnamed_addr constant [3 x i8] c"1e\00", align 1
@.str.35 = private unnamed_addr constant [3 x i8] c".5\00", align 1
@.str.36 = private unnamed_addr constant [3 x i8] c"5.\00", align 1
@.str.37 = private unnamed_addr constant [8 x i8] c"0x1.8p1\00", align 1
@.str.38 = private unnamed_addr constant [5 x i8] c"0x.8\00", align 1
@.str.39 = private unnamed_addr constant [6 x i8] c"1e999\00", align 1
@.str.40 = private unnamed_addr constant [7 x i8] c"1e-999\00", align 1
@.str.41 = private unnamed_addr constant [9 x i8] c"infinity\00", align 1
@.str.42 = private unnamed_addr constant [8 x i8] c"nan(1)x\00", align 1
@.str.43 = private unnamed_addr constant [11 x i8] c"0.000001e6\00", align 1
@.str.44 = private unnamed_addr constant [2 x i8] c"0\00", align 1
@.str.45 = private unnamed_addr constant [12 x i8] c"%ld %d %d, \00", align 1
@.str.46 = private unnamed_addr constant [6 x i8] c"%lu, \00", align 1
@.str.47 = private unnamed_addr constant [11 x i8] c"%g %d %d, \00", align 1
@.str.48 = private unnamed_addr constant [8 x i8] c"%g %Lg\0A\00", align 1
@.str.49 = private unnamed_addr constant [4 x i8] c"%d \00", align 1
@.str.50 = private unnamed_addr constant [14 x i8] c"%d %i %lf %3s\00", align 1
@.str.51 = private unnamed_addr constant [16 x i8] c"%d %d %g %s %c\0A\00", align 1
@.str.52 = private unnamed_addr constant [11 x i8] c" %[^s]%c%n\00", align 1
@.str.53 = private unnamed_addr constant [10 x i8] c"%s %c %d \00", align 1
@.str.54 = private unnamed_addr constant [6 x i8] c"%*s%d\00", align 1
@.str.55 = private unnamed_addr constant [7 x i8] c"%d %d\0A\00", align 1
@.str.56 = private unnamed_addr constant [4 x i8] c"1,z\00", align 1
@.str.57 = private unnamed_addr constant [6 x i8] c"%d,%d\00", align 1
@stdin = external global ptr, align 8
@.str.58 = private unnamed_addr constant [10 x i8] c"first.txt\00", align 1
@.str.59 = private unnamed_addr constant [2 x i8] c"w\00", align 1
@.str.60 = private unnamed_addr constant [12 x i8] c"one\0Atwo %d\0A\00", align 1
@.str.61 = private unnamed_addr constant [3 x i8] c"a+\00", align 1
@.str.62 = private unnamed_addr constant [6 x i8] c"three\00", align 1
@.str.63 = private unnamed_addr constant [5 x i8] c"[%s]\00", align 1
@.str.64 = private unnamed_addr constant [9 x i8] c" %d %ld \00", align 1
@.str.65 = private unnamed_addr constant [5 x i8] c"(%s)\00", align 1
@.str.66 = private unnamed_addr constant [11 x i8] c"second.txt\00", align 1
@.str.67 = private unnamed_addr constant [2 x i8] c"r\00", align 1
@.str.68 = private unnamed_addr constant [3 x i8] c"r+\00", align 1
@.str.69 = private unnamed_addr constant [4 x i8] c"TWO\00", align 1
@.str.70 = private unnamed_addr constant [14 x i8] c"%zu %.14s %d\0A\00", align 1
@.str.71 = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1
@.str.72 = private unnamed_addr constant [24 x i8] c"%zu %zu %s %s %s %d %d\0A\00", align 1
@.str.73 = private unnamed_addr constant [3 x i8] c"ab\00", align 1
@.str.74 = private unnamed_addr constant [2 x i8] c",\00", align 1
@.str.75 = private unnamed_addr constant [3 x i8] c"dc\00", align 1
@.str.76 = private unnamed_addr constant [4 x i8] c"abd\00", align 1
@.str.77 = private unnamed_addr constant [2 x i8] c"b\00", align 1
@.str.78 = private unnamed_addr constant [5 x i8] c",xyz\00", align 1
@.str.79 = private unnamed_addr constant [5 x i8] c"<%s>\00", align 1
@.str.80 = private unnamed_addr constant [11 x i8] c" %d %s %s\0A\00", align 1
@.str.81 = private unnamed_addr constant [17 x i8] c"%d %Lg %ld %g %d\00", align 1
@.str.82 = private unnamed_addr constant [44 x i8] c" %g %d %g %d %g %d %g %d %g %d %g %g %g %g;\00", align 1
@.str.83 = private unnamed_addr constant [4 x i8] c" %g\00", align 1
@.str.84 = private unnamed_addr constant [4 x i8] c" %d\00", align 1
@.str.85 = private unnamed_addr constant [13 x i8] c"%d %d %d %d\0A\00", align 1
@comparisons = internal global i32 0, align 4
@out = internal global [1 x %struct.__jmp_buf_tag] zeroinitializer, align 16
@.str.86 = private unnamed_addr constant [26 x i8] c"jumped after %d, then %d\0A\00", align 1
@.str.87 = private unnamed_addr constant [32 x i8] c"%.12g %.12g %.12g %g %g %ld %g\0A\00", align 1
@.str.88 = private unnamed_addr constant [4 x i8] c"%g \00", align 1
@.str.89 = private unnamed_addr constant [19 x i8] c"%d %g %g %d %d %d\0A\00", align 1
@.str.90 = private unnamed_addr constant [14 x i8] c"%d %d %d %ld\0A\00", align 1
@.str.91 = private unnamed_addr constant [28 x i8] c"%c|%x|%A %B %j %U %p %Ey %%\00", align 1
@.str.92 = private unnamed_addr constant [10 x i8] c"%ld %s %s\00", align 1
@.str.93 = private unnamed_addr constant [11 x i8] c"signal %d\0A\00", align 1
@.str.94 = private unnamed_addr constant [14 x i8] c"first handler\00", align 1
@.str.95 = private unnamed_addr constant [15 x i8] c"second handler\00", align 1
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @before, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @after, ptr null }]

; Function Attrs: nounwind uwtable
define internal void @before() #0 {
  %1 = call i32 @puts(ptr noundef @.str)
  ret void
}

declare i32 @puts(ptr noundef) #1

; Function Attrs: nounwind uwtable
define internal void @after() #0 {
  %1 = call i32 @puts(ptr noundef @.str.1)
  ret void
}

; Function Attrs: nounwind uwtable
define dso_local i32 @main(i32 noundef %0, ptr noundef %1) #0 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 8
  %6 = alloca %struct.big, align 8
  %7 = alloca %struct.mixed, align 8
  store i32 0, ptr %3, align 4
  store i32 %0, ptr %4, align 4
  store ptr %1, ptr %5, align 8
  %8 = load i32, ptr %4, align 4
  %9 = icmp eq i32 %8, 1
  br i1 %9, label %10, label %16

10:                                               ; preds = %2
  %11 = load ptr, ptr %5, align 8
  %12 = getelementptr inbounds ptr, ptr %11, i64 1
  %13 = load ptr, ptr %12, align 8
  %14 = icmp ne ptr %13, null
  br i1 %14, label %16, label %15

15:                                               ; preds = %10
  br label %17

16:                                               ; preds = %10, %2
  call void @__assert_fail(ptr noundef @.str.2, ptr noundef @.str.3, i32 noundef 172, ptr noundef @__PRETTY_FUNCTION__.main) #17
  unreachable

17:                                               ; preds = %15
  call void @printing()
  call void @parsing()
  call void @files()
  %18 = load i32, ptr %4, align 4
  %19 = icmp ne i32 %18, 0
  %20 = zext i1 %19 to i64
  %21 = select i1 %19, ptr @.str.4, ptr @.str.5
  call void @strings(ptr noundef %21)
  %22 = getelementptr inbounds nuw %struct.big, ptr %6, i32 0, i32 0
  store i64 1, ptr %22, align 8
  %23 = getelementptr inbounds nuw %struct.big, ptr %6, i32 0, i32 1
  store i64 2, ptr %23, align 8
  %24 = getelementptr inbounds nuw %struct.big, ptr %6, i32 0, i32 2
  store i64 3, ptr %24, align 8
  %25 = getelementptr inbounds nuw %struct.mixed, ptr %7, i32 0, i32 0
  store double 5.000000e-01, ptr %25, align 8
  %26 = getelementptr inbounds nuw %struct.mixed, ptr %7, i32 0, i32 1
  store i32 4, ptr %26, align 8
  %27 = getelementptr i8, ptr %7, i64 12
  call void @llvm.memset.p0.i64(ptr align 4 %27, i8 0, i64 4, i1 false)
  %28 = getelementptr inbounds nuw { double, i32 }, ptr %7, i32 0, i32 0
  %29 = load double, ptr %28, align 8
  %30 = getelementptr inbounds nuw { double, i32 }, ptr %7, i32 0, i32 1
  %31 = load i32, ptr %30, align 8
  call void (ptr, ...) @variadic(ptr noundef @.str.6, i32 noundef 1, x86_fp80 noundef 0xK4000A000000000000000, ptr noundef byval(%struct.big) align 8 %6, double %29, i32 %31, double noundef 1.000000e+00, i32 noundef 2, double noundef 3.000000e+00, i32 noundef 4, double noundef 5.000000e+00, i32 noundef 6, double noundef 7.000000e+00, i32 noundef 8, double noundef 9.000000e+00, i32 noundef 10, double noundef 1.100000e+01, double noundef 1.200000e+01, double noundef 1.300000e+01, double noundef 1.400000e+01)
  call void @sorting()
  %32 = load i32, ptr %4, align 4
  %33 = sitofp i32 %32 to double
  %34 = fadd double %33, 1.500000e+00
  call void @numbers(double noundef %34)
  call void @calendar()
  %35 = call ptr @signal(i32 noundef 2, ptr noundef @on_signal) #18
  %36 = call i32 @raise(i32 noundef 2) #18
  %37 = call i32 @atexit(ptr noundef @first_handler) #18
  %38 = call i32 @atexit(ptr noundef @second_handler) #18
  call void @exit(i32 noundef 7) #17
  unreachable
}

; Function Attrs: noreturn nounwind
declare void @__assert_fail(ptr noundef, ptr noundef, i32 noundef, ptr noundef) #2

; Function Attrs: nounwind uwtable
define internal void @printing() #0 {
  %1 = alloca i32, align 4
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca [4 x i8], align 1
  call void @llvm.lifetime.start.p0(ptr %1) #18
  store i32 0, ptr %1, align 4
  br label %6

6:                                                ; preds = %31, %0
  %7 = load i32, ptr %1, align 4
  %8 = icmp slt i32 %7, 12
  br i1 %8, label %10, label %9

9:                                                ; preds = %6
  store i32 2, ptr %2, align 4
  call void @llvm.lifetime.end.p0(ptr %1) #18
  br label %34

10:                                               ; preds = %6
  call void @llvm.lifetime.start.p0(ptr %3) #18
  store i32 0, ptr %3, align 4
  br label %11

11:                                               ; preds = %26, %10
  %12 = load i32, ptr %3, align 4
  %13 = icmp slt i32 %12, 12
  br i1 %13, label %15, label %14

14:                                               ; preds = %11
  store i32 5, ptr %2, align 4
  call void @llvm.lifetime.end.p0(ptr %3) #18
  br label %29

15:                                               ; preds = %11
  %16 = call i32 @putchar(i32 noundef 32)
  %17 = load i32, ptr %3, align 4
  %18 = sext i32 %17 to i64
  %19 = getelementptr inbounds [12 x ptr], ptr @printing.floats, i64 0, i64 %18
  %20 = load ptr, ptr %19, align 8
  %21 = load i32, ptr %1, align 4
  %22 = sext i32 %21 to i64
  %23 = getelementptr inbounds [12 x double], ptr @printing.values, i64 0, i64 %22
  %24 = load double, ptr %23, align 8
  %25 = call i32 (ptr, ...) @printf(ptr noundef %20, double noundef %24)
  br label %26

26:                                               ; preds = %15
  %27 = load i32, ptr %3, align 4
  %28 = add nsw i32 %27, 1
  store i32 %28, ptr %3, align 4
  br label %11, !llvm.loop !4

29:                                               ; preds = %14
  %30 = call i32 @puts(ptr noundef @.str.5)
  br label %31

31:                                               ; preds = %29
  %32 = load i32, ptr %1, align 4
  %33 = add nsw i32 %32, 1
  store i32 %33, ptr %1, align 4
  br label %6, !llvm.loop !7

34:                                               ; preds = %9
  %35 = call i32 (ptr, ...) @printf(ptr noundef @.str.19, x86_fp80 noundef 0xK3FFBCCCCCCCCCCCCCCCD, x86_fp80 noundef 0xK7FFEFFFFFFFFFFFFFFFF, x86_fp80 noundef 0xK3FFFC000000000000000, double noundef 1.000000e-01, double noundef 0x7FEFFFFFFFFFFFFF)
  call void @llvm.lifetime.start.p0(ptr %4) #18
  %36 = call i32 (ptr, ...) @printf(ptr noundef @.str.20, i32 noundef 1, i32 noundef 2, i32 noundef -3, i32 noundef 4, i32 noundef 5, i32 noundef 6, i32 noundef 0, i32 noundef 8, i32 noundef 255, i32 noundef 255, i32 noundef 511, i32 noundef -1, i64 noundef -9223372036854775808, i64 noundef 4, ptr noundef %4)
  %37 = load i32, ptr %4, align 4
  %38 = call i32 (ptr, ...) @printf(ptr noundef @.str.21, i32 noundef %37, i32 noundef -4, i32 noundef 7, i32 noundef 2, ptr noundef @.str.22, i32 noundef 120, ptr noundef null, ptr noundef @.str.23, i32 noundef 0)
  call void @llvm.lifetime.start.p0(ptr %5) #18
  %39 = getelementptr inbounds [4 x i8], ptr %5, i64 0, i64 0
  %40 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %39, i64 noundef 4, ptr noundef @.str.25, i32 noundef 123456) #18
  %41 = getelementptr inbounds [4 x i8], ptr %5, i64 0, i64 0
  %42 = call i32 (ptr, ...) @printf(ptr noundef @.str.24, i32 noundef %40, ptr noundef %41)
  call void @llvm.lifetime.end.p0(ptr %5) #18
  call void @llvm.lifetime.end.p0(ptr %4) #18
  ret void
}

; Function Attrs: nounwind uwtable
define internal void @parsing() #0 {
  %1 = alloca i32, align 4
  %2 = alloca ptr, align 8
  %3 = alloca i64, align 8
  %4 = alloca double, align 8
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  %8 = alloca double, align 8
  %9 = alloca [8 x i8], align 1
  %10 = alloca [8 x i8], align 1
  %11 = alloca i8, align 1
  call void @llvm.lifetime.start.p0(ptr %1) #18
  store i32 0, ptr %1, align 4
  br label %12

12:                                               ; preds = %73, %0
  %13 = load i32, ptr %1, align 4
  %14 = icmp slt i32 %13, 19
  br i1 %14, label %16, label %15

15:                                               ; preds = %12
  call void @llvm.lifetime.end.p0(ptr %1) #18
  br label %76

16:                                               ; preds = %12
  call void @llvm.lifetime.start.p0(ptr %2) #18
  %17 = call ptr @__errno_location() #19
  store i32 0, ptr %17, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #18
  %18 = load i32, ptr %1, align 4
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds [19 x ptr], ptr @parsing.texts, i64 0, i64 %19
  %21 = load ptr, ptr %20, align 8
  %22 = call i64 @strtol(ptr noundef %21, ptr noundef %2, i32 noundef 0) #18
  store i64 %22, ptr %3, align 8
  %23 = load i64, ptr %3, align 8
  %24 = load ptr, ptr %2, align 8
  %25 = load i32, ptr %1, align 4
  %26 = sext i32 %25 to i64
  %27 = getelementptr inbounds [19 x ptr], ptr @parsing.texts, i64 0, i64 %26
  %28 = load ptr, ptr %27, align 8
  %29 = ptrtoint ptr %24 to i64
  %30 = ptrtoint ptr %28 to i64
  %31 = sub i64 %29, %30
  %32 = trunc i64 %31 to i32
  %33 = call ptr @__errno_location() #19
  %34 = load i32, ptr %33, align 4
  %35 = call i32 (ptr, ...) @printf(ptr noundef @.str.45, i64 noundef %23, i32 noundef %32, i32 noundef %34)
  %36 = load i32, ptr %1, align 4
  %37 = sext i32 %36 to i64
  %38 = getelementptr inbounds [19 x ptr], ptr @parsing.texts, i64 0, i64 %37
  %39 = load ptr, ptr %38, align 8
  %40 = call i64 @strtoul(ptr noundef %39, ptr noundef null, i32 noundef 10) #18
  %41 = call i32 (ptr, ...) @printf(ptr noundef @.str.46, i64 noundef %40)
  %42 = call ptr @__errno_location() #19
  store i32 0, ptr %42, align 4
  call void @llvm.lifetime.start.p0(ptr %4) #18
  %43 = load i32, ptr %1, align 4
  %44 = sext i32 %43 to i64
  %45 = getelementptr inbounds [19 x ptr], ptr @parsing.texts, i64 0, i64 %44
  %46 = load ptr, ptr %45, align 8
  %47 = call double @strtod(ptr noundef %46, ptr noundef %2) #18
  store double %47, ptr %4, align 8
  %48 = load double, ptr %4, align 8
  %49 = load ptr, ptr %2, align 8
  %50 = load i32, ptr %1, align 4
  %51 = sext i32 %50 to i64
  %52 = getelementptr inbounds [19 x ptr], ptr @parsing.texts, i64 0, i64 %51
  %53 = load ptr, ptr %52, align 8
  %54 = ptrtoint ptr %49 to i64
  %55 = ptrtoint ptr %53 to i64
  %56 = sub i64 %54, %55
  %57 = trunc i64 %56 to i32
  %58 = call ptr @__errno_location() #19
  %59 = load i32, ptr %58, align 4
  %60 = call i32 (ptr, ...) @printf(ptr noundef @.str.47, double noundef %48, i32 noundef %57, i32 noundef %59)
  %61 = load i32, ptr %1, align 4
  %62 = sext i32 %61 to i64
  %63 = getelementptr inbounds [19 x ptr], ptr @parsing.texts, i64 0, i64 %62
  %64 = load ptr, ptr %63, align 8
  %65 = call float @strtof(ptr noundef %64, ptr noundef null) #18
  %66 = fpext float %65 to double
  %67 = load i32, ptr %1, align 4
  %68 = sext i32 %67 to i64
  %69 = getelementptr inbounds [19 x ptr], ptr @parsing.texts, i64 0, i64 %68
  %70 = load ptr, ptr %69, align 8
  %71 = call x86_fp80 @strtold(ptr noundef %70, ptr noundef null) #18
  %72 = call i32 (ptr, ...) @printf(ptr noundef @.str.48, double noundef %66, x86_fp80 noundef %71)
  call void @llvm.lifetime.end.p0(ptr %4) #18
  call void @llvm.lifetime.end.p0(ptr %3) #18
  call void @llvm.lifetime.end.p0(ptr %2) #18
  br label %73

73:                                               ; preds = %16
  %74 = load i32, ptr %1, align 4
  %75 = add nsw i32 %74, 1
  store i32 %75, ptr %1, align 4
  br label %12, !llvm.loop !8

76:                                               ; preds = %15
  call void @llvm.lifetime.start.p0(ptr %5) #18
  call void @llvm.lifetime.start.p0(ptr %6) #18
  call void @llvm.lifetime.start.p0(ptr %7) #18
  call void @llvm.lifetime.start.p0(ptr %8) #18
  call void @llvm.lifetime.start.p0(ptr %9) #18
  call void @llvm.lifetime.start.p0(ptr %10) #18
  call void @llvm.lifetime.start.p0(ptr %11) #18
  %77 = getelementptr inbounds [8 x i8], ptr %9, i64 0, i64 0
  %78 = call i32 (ptr, ...) @__isoc99_scanf(ptr noundef @.str.50, ptr noundef %5, ptr noundef %6, ptr noundef %8, ptr noundef %77)
  %79 = call i32 (ptr, ...) @printf(ptr noundef @.str.49, i32 noundef %78)
  %80 = load i32, ptr %5, align 4
  %81 = load i32, ptr %6, align 4
  %82 = load double, ptr %8, align 8
  %83 = getelementptr inbounds [8 x i8], ptr %9, i64 0, i64 0
  %84 = call i32 @getchar()
  %85 = call i32 (ptr, ...) @printf(ptr noundef @.str.51, i32 noundef %80, i32 noundef %81, double noundef %82, ptr noundef %83, i32 noundef %84)
  %86 = getelementptr inbounds [8 x i8], ptr %10, i64 0, i64 0
  %87 = call i32 (ptr, ...) @__isoc99_scanf(ptr noundef @.str.52, ptr noundef %86, ptr noundef %11, ptr noundef %7)
  %88 = call i32 (ptr, ...) @printf(ptr noundef @.str.49, i32 noundef %87)
  %89 = getelementptr inbounds [8 x i8], ptr %10, i64 0, i64 0
  %90 = load i8, ptr %11, align 1
  %91 = sext i8 %90 to i32
  %92 = load i32, ptr %7, align 4
  %93 = call i32 (ptr, ...) @printf(ptr noundef @.str.53, ptr noundef %89, i32 noundef %91, i32 noundef %92)
  %94 = call i32 (ptr, ...) @__isoc99_scanf(ptr noundef @.str.54, ptr noundef %5)
  %95 = call i32 (ptr, ...) @printf(ptr noundef @.str.49, i32 noundef %94)
  %96 = call i32 (ptr, ptr, ...) @__isoc99_sscanf(ptr noundef @.str.56, ptr noundef @.str.57, ptr noundef %5, ptr noundef %6) #18
  %97 = call i32 (ptr, ptr, ...) @__isoc99_sscanf(ptr noundef @.str.5, ptr noundef @.str.25, ptr noundef %5) #18
  %98 = call i32 (ptr, ...) @printf(ptr noundef @.str.55, i32 noundef %96, i32 noundef %97)
  call void @llvm.lifetime.end.p0(ptr %11) #18
  call void @llvm.lifetime.end.p0(ptr %10) #18
  call void @llvm.lifetime.end.p0(ptr %9) #18
  call void @llvm.lifetime.end.p0(ptr %8) #18
  call void @llvm.lifetime.end.p0(ptr %7) #18
  call void @llvm.lifetime.end.p0(ptr %6) #18
  call void @llvm.lifetime.end.p0(ptr %5) #18
  ret void
}

; Function Attrs: nounwind uwtable
define internal void @files() #0 {
  %1 = alloca [16 x i8], align 16
  %2 = alloca ptr, align 8
  %3 = alloca ptr, align 8
  %4 = alloca i64, align 8
  %5 = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #18
  call void @llvm.lifetime.start.p0(ptr %2) #18
  %6 = call noalias ptr @fopen(ptr noundef @.str.58, ptr noundef @.str.59)
  store ptr %6, ptr %2, align 8
  %7 = load ptr, ptr %2, align 8
  %8 = call i32 (ptr, ptr, ...) @fprintf(ptr noundef %7, ptr noundef @.str.60, i32 noundef 2) #18
  %9 = load ptr, ptr %2, align 8
  %10 = call i32 @fclose(ptr noundef %9)
  %11 = call noalias ptr @fopen(ptr noundef @.str.58, ptr noundef @.str.61)
  store ptr %11, ptr %2, align 8
  %12 = load ptr, ptr %2, align 8
  %13 = call i32 @fputs(ptr noundef @.str.62, ptr noundef %12)
  %14 = load ptr, ptr %2, align 8
  call void @rewind(ptr noundef %14)
  br label %15

15:                                               ; preds = %20, %0
  %16 = getelementptr inbounds [16 x i8], ptr %1, i64 0, i64 0
  %17 = load ptr, ptr %2, align 8
  %18 = call ptr @fgets(ptr noundef %16, i32 noundef 5, ptr noundef %17)
  %19 = icmp ne ptr %18, null
  br i1 %19, label %20, label %23

20:                                               ; preds = %15
  %21 = getelementptr inbounds [16 x i8], ptr %1, i64 0, i64 0
  %22 = call i32 (ptr, ...) @printf(ptr noundef @.str.63, ptr noundef %21)
  br label %15, !llvm.loop !9

23:                                               ; preds = %15
  %24 = load ptr, ptr %2, align 8
  %25 = call i32 @feof(ptr noundef %24) #18
  %26 = icmp ne i32 %25, 0
  %27 = zext i1 %26 to i32
  %28 = load ptr, ptr %2, align 8
  %29 = call i64 @ftell(ptr noundef %28)
  %30 = call i32 (ptr, ...) @printf(ptr noundef @.str.64, i32 noundef %27, i64 noundef %29)
  %31 = load ptr, ptr %2, align 8
  call void @rewind(ptr noundef %31)
  call void @llvm.lifetime.start.p0(ptr %3) #18
  store ptr null, ptr %3, align 8
  call void @llvm.lifetime.start.p0(ptr %4) #18
  store i64 0, ptr %4, align 8
  br label %32

32:                                               ; preds = %36, %23
  %33 = load ptr, ptr %2, align 8
  %34 = call i64 @getline(ptr noundef %3, ptr noundef %4, ptr noundef %33)
  %35 = icmp sgt i64 %34, 0
  br i1 %35, label %36, label %39

36:                                               ; preds = %32
  %37 = load ptr, ptr %3, align 8
  %38 = call i32 (ptr, ...) @printf(ptr noundef @.str.65, ptr noundef %37)
  br label %32, !llvm.loop !10

39:                                               ; preds = %32
  %40 = load ptr, ptr %3, align 8
  call void @free(ptr noundef %40) #18
  %41 = load ptr, ptr %2, align 8
  %42 = call i32 @fclose(ptr noundef %41)
  %43 = call i32 @rename(ptr noundef @.str.58, ptr noundef @.str.66) #18
  %44 = call i32 (ptr, ...) @printf(ptr noundef @.str.49, i32 noundef %43)
  %45 = call noalias ptr @fopen(ptr noundef @.str.58, ptr noundef @.str.67)
  %46 = icmp eq ptr %45, null
  %47 = zext i1 %46 to i32
  %48 = call i32 (ptr, ...) @printf(ptr noundef @.str.49, i32 noundef %47)
  %49 = call ptr @__errno_location() #19
  %50 = load i32, ptr %49, align 4
  %51 = call ptr @strerror(i32 noundef %50) #18
  %52 = call i32 @puts(ptr noundef %51)
  %53 = call noalias ptr @fopen(ptr noundef @.str.66, ptr noundef @.str.68)
  store ptr %53, ptr %2, align 8
  %54 = load ptr, ptr %2, align 8
  %55 = call i32 @getc(ptr noundef %54)
  %56 = load ptr, ptr %2, align 8
  %57 = call i32 @ungetc(i32 noundef %55, ptr noundef %56)
  %58 = load ptr, ptr %2, align 8
  %59 = call i32 @fseek(ptr noundef %58, i64 noundef 4, i32 noundef 1)
  %60 = load ptr, ptr %2, align 8
  %61 = call i64 @fwrite(ptr noundef @.str.69, i64 noundef 1, i64 noundef 3, ptr noundef %60)
  %62 = load ptr, ptr %2, align 8
  %63 = call i32 @fseek(ptr noundef %62, i64 noundef 0, i32 noundef 0)
  call void @llvm.lifetime.start.p0(ptr %5) #18
  %64 = getelementptr inbounds [16 x i8], ptr %1, i64 0, i64 0
  %65 = load ptr, ptr %2, align 8
  %66 = call i64 @fread(ptr noundef %64, i64 noundef 2, i64 noundef 8, ptr noundef %65)
  store i64 %66, ptr %5, align 8
  %67 = load i64, ptr %5, align 8
  %68 = getelementptr inbounds [16 x i8], ptr %1, i64 0, i64 0
  %69 = load ptr, ptr %2, align 8
  %70 = call i32 @getc_unlocked(ptr noundef %69)
  %71 = call i32 (ptr, ...) @printf(ptr noundef @.str.70, i64 noundef %67, ptr noundef %68, i32 noundef %70)
  %72 = load ptr, ptr %2, align 8
  %73 = call i32 @fclose(ptr noundef %72)
  %74 = call i32 @remove(ptr noundef @.str.66) #18
  %75 = call i32 (ptr, ...) @printf(ptr noundef @.str.49, i32 noundef %74)
  %76 = call i32 @remove(ptr noundef @.str.66) #18
  %77 = call i32 (ptr, ...) @printf(ptr noundef @.str.71, i32 noundef %76)
  call void @llvm.lifetime.end.p0(ptr %5) #18
  call void @llvm.lifetime.end.p0(ptr %4) #18
  call void @llvm.lifetime.end.p0(ptr %3) #18
  call void @llvm.lifetime.end.p0(ptr %2) #18
  call void @llvm.lifetime.end.p0(ptr %1) #18
  ret void
}

; Function Attrs: nounwind uwtable
define internal void @strings(ptr noundef %0) #0 {
  %2 = alloca ptr, align 8
  %3 = alloca [32 x i8], align 16
  %4 = alloca ptr, align 8
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  %8 = alloca i32, align 4
  %9 = alloca i32, align 4
  store ptr %0, ptr %2, align 8
  call void @llvm.lifetime.start.p0(ptr %3) #18
  %10 = load ptr, ptr %2, align 8
  %11 = call i64 @strspn(ptr noundef %10, ptr noundef @.str.73) #20
  %12 = load ptr, ptr %2, align 8
  %13 = call i64 @strcspn(ptr noundef %12, ptr noundef @.str.74) #20
  %14 = load ptr, ptr %2, align 8
  %15 = call ptr @strchr(ptr noundef %14, i32 noundef 44) #20
  %16 = load ptr, ptr %2, align 8
  %17 = call ptr @strrchr(ptr noundef %16, i32 noundef 44) #20
  %18 = load ptr, ptr %2, align 8
  %19 = call ptr @strpbrk(ptr noundef %18, ptr noundef @.str.75) #20
  %20 = load ptr, ptr %2, align 8
  %21 = call i32 @strncmp(ptr noundef %20, ptr noundef @.str.76, i64 noundef 2) #20
  %22 = load ptr, ptr %2, align 8
  %23 = call i32 @strcmp(ptr noundef %22, ptr noundef @.str.77) #20
  %24 = icmp slt i32 %23, 0
  %25 = zext i1 %24 to i32
  %26 = call i32 (ptr, ...) @printf(ptr noundef @.str.72, i64 noundef %11, i64 noundef %13, ptr noundef %15, ptr noundef %17, ptr noundef %19, i32 noundef %21, i32 noundef %25)
  %27 = getelementptr inbounds [32 x i8], ptr %3, i64 0, i64 0
  %28 = load ptr, ptr %2, align 8
  %29 = call ptr @strcpy(ptr noundef %27, ptr noundef %28) #18
  %30 = call ptr @strncat(ptr noundef %29, ptr noundef @.str.78, i64 noundef 3) #18
  call void @llvm.lifetime.start.p0(ptr %4) #18
  %31 = getelementptr inbounds [32 x i8], ptr %3, i64 0, i64 0
  %32 = call ptr @strtok(ptr noundef %31, ptr noundef @.str.74) #18
  store ptr %32, ptr %4, align 8
  br label %33

33:                                               ; preds = %40, %1
  %34 = load ptr, ptr %4, align 8
  %35 = icmp ne ptr %34, null
  br i1 %35, label %37, label %36

36:                                               ; preds = %33
  call void @llvm.lifetime.end.p0(ptr %4) #18
  br label %42

37:                                               ; preds = %33
  %38 = load ptr, ptr %4, align 8
  %39 = call i32 (ptr, ...) @printf(ptr noundef @.str.79, ptr noundef %38)
  br label %40

40:                                               ; preds = %37
  %41 = call ptr @strtok(ptr noundef null, ptr noundef @.str.74) #18
  store ptr %41, ptr %4, align 8
  br label %33, !llvm.loop !11

42:                                               ; preds = %36
  call void @llvm.lifetime.start.p0(ptr %5) #18
  store i32 0, ptr %5, align 4
  call void @llvm.lifetime.start.p0(ptr %6) #18
  store i32 -1, ptr %6, align 4
  br label %43

43:                                               ; preds = %126, %42
  %44 = load i32, ptr %6, align 4
  %45 = icmp slt i32 %44, 256
  br i1 %45, label %47, label %46

46:                                               ; preds = %43
  call void @llvm.lifetime.end.p0(ptr %6) #18
  br label %129

47:                                               ; preds = %43
  %48 = load i32, ptr %5, align 4
  %49 = mul nsw i32 %48, 3
  %50 = call ptr @__ctype_b_loc() #19
  %51 = load ptr, ptr %50, align 8
  %52 = load i32, ptr %6, align 4
  %53 = sext i32 %52 to i64
  %54 = getelementptr inbounds i16, ptr %51, i64 %53
  %55 = load i16, ptr %54, align 2
  %56 = zext i16 %55 to i32
  %57 = and i32 %56, 1024
  %58 = icmp ne i32 %57, 0
  %59 = xor i1 %58, true
  %60 = xor i1 %59, true
  %61 = zext i1 %60 to i32
  %62 = add nsw i32 %49, %61
  %63 = call ptr @__ctype_b_loc() #19
  %64 = load ptr, ptr %63, align 8
  %65 = load i32, ptr %6, align 4
  %66 = sext i32 %65 to i64
  %67 = getelementptr inbounds i16, ptr %64, i64 %66
  %68 = load i16, ptr %67, align 2
  %69 = zext i16 %68 to i32
  %70 = and i32 %69, 4
  %71 = icmp ne i32 %70, 0
  %72 = xor i1 %71, true
  %73 = xor i1 %72, true
  %74 = zext i1 %73 to i32
  %75 = mul nsw i32 %74, 2
  %76 = add nsw i32 %62, %75
  %77 = call ptr @__ctype_b_loc() #19
  %78 = load ptr, ptr %77, align 8
  %79 = load i32, ptr %6, align 4
  %80 = sext i32 %79 to i64
  %81 = getelementptr inbounds i16, ptr %78, i64 %80
  %82 = load i16, ptr %81, align 2
  %83 = zext i16 %82 to i32
  %84 = and i32 %83, 8192
  %85 = icmp ne i32 %84, 0
  %86 = xor i1 %85, true
  %87 = xor i1 %86, true
  %88 = zext i1 %87 to i32
  %89 = mul nsw i32 %88, 4
  %90 = add nsw i32 %76, %89
  %91 = load i32, ptr %6, align 4
  %92 = call i32 @isxdigit(i32 noundef %91) #20
  %93 = icmp ne i32 %92, 0
  %94 = xor i1 %93, true
  %95 = xor i1 %94, true
  %96 = zext i1 %95 to i32
  %97 = add nsw i32 %90, %96
  call void @llvm.lifetime.start.p0(ptr %7) #18
  %98 = load i32, ptr %6, align 4
  %99 = call i1 @llvm.is.constant.i32(i32 %98)
  br i1 %99, label %100, label %118

100:                                              ; preds = %47
  call void @llvm.lifetime.start.p0(ptr %8) #18
  %101 = load i32, ptr %6, align 4
  store i32 %101, ptr %8, align 4
  %102 = load i32, ptr %8, align 4
  %103 = icmp slt i32 %102, -128
  br i1 %103, label %107, label %104

104:                                              ; preds = %100
  %105 = load i32, ptr %8, align 4
  %106 = icmp sgt i32 %105, 255
  br i1 %106, label %107, label %109

107:                                              ; preds = %104, %100
  %108 = load i32, ptr %8, align 4
  br label %116

109:                                              ; preds = %104
  %110 = call ptr @__ctype_toupper_loc() #19
  %111 = load ptr, ptr %110, align 8
  %112 = load i32, ptr %8, align 4
  %113 = sext i32 %112 to i64
  %114 = getelementptr inbounds i32, ptr %111, i64 %113
  %115 = load i32, ptr %114, align 4
  br label %116

116:                                              ; preds = %109, %107
  %117 = phi i32 [ %108, %107 ], [ %115, %109 ]
  store i32 %117, ptr %7, align 4
  call void @llvm.lifetime.end.p0(ptr %8) #18
  br label %121

118:                                              ; preds = %47
  %119 = load i32, ptr %6, align 4
  %120 = call i32 @toupper(i32 noundef %119) #20
  store i32 %120, ptr %7, align 4
  br label %121

121:                                              ; preds = %118, %116
  %122 = load i32, ptr %7, align 4
  store i32 %122, ptr %9, align 4
  call void @llvm.lifetime.end.p0(ptr %7) #18
  %123 = load i32, ptr %9, align 4
  %124 = add nsw i32 %97, %123
  %125 = srem i32 %124, 100003
  store i32 %125, ptr %5, align 4
  br label %126

126:                                              ; preds = %121
  %127 = load i32, ptr %6, align 4
  %128 = add nsw i32 %127, 1
  store i32 %128, ptr %6, align 4
  br label %43, !llvm.loop !12

129:                                              ; preds = %46
  %130 = load i32, ptr %5, align 4
  %131 = call ptr @setlocale(i32 noundef 6, ptr noundef null) #18
  %132 = call ptr @localeconv() #18
  %133 = getelementptr inbounds nuw %struct.lconv, ptr %132, i32 0, i32 0
  %134 = load ptr, ptr %133, align 8
  %135 = call i32 (ptr, ...) @printf(ptr noundef @.str.80, i32 noundef %130, ptr noundef %131, ptr noundef %134)
  call void @llvm.lifetime.end.p0(ptr %5) #18
  call void @llvm.lifetime.end.p0(ptr %3) #18
  ret void
}

; Function Attrs: nounwind uwtable
define internal void @variadic(ptr noundef %0, ...) #0 {
  %2 = alloca ptr, align 8
  %3 = alloca [1 x %struct.__va_list_tag], align 16
  %4 = alloca [1 x %struct.__va_list_tag], align 16
  %5 = alloca i32, align 4
  %6 = alloca x86_fp80, align 16
  %7 = alloca %struct.big, align 8
  %8 = alloca %struct.mixed, align 8
  %9 = alloca %struct.mixed, align 8
  %10 = alloca i32, align 4
  %11 = alloca i32, align 4
  store ptr %0, ptr %2, align 8
  call void @llvm.lifetime.start.p0(ptr %3) #18
  call void @llvm.lifetime.start.p0(ptr %4) #18
  %12 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  call void @llvm.va_start.p0(ptr %12)
  %13 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %4, i64 0, i64 0
  %14 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  call void @llvm.va_copy.p0(ptr %13, ptr %14)
  %15 = load ptr, ptr %2, align 8
  %16 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %4, i64 0, i64 0
  %17 = call i32 @vprintf(ptr noundef %15, ptr noundef %16) #18
  %18 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %4, i64 0, i64 0
  call void @llvm.va_end.p0(ptr %18)
  call void @llvm.lifetime.start.p0(ptr %5) #18
  %19 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %20 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %19, i32 0, i32 0
  %21 = load i32, ptr %20, align 16
  %22 = icmp ule i32 %21, 40
  br i1 %22, label %23, label %28

23:                                               ; preds = %1
  %24 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %19, i32 0, i32 3
  %25 = load ptr, ptr %24, align 16
  %26 = getelementptr i8, ptr %25, i32 %21
  %27 = add i32 %21, 8
  store i32 %27, ptr %20, align 16
  br label %32

28:                                               ; preds = %1
  %29 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %19, i32 0, i32 2
  %30 = load ptr, ptr %29, align 8
  %31 = getelementptr i8, ptr %30, i32 8
  store ptr %31, ptr %29, align 8
  br label %32

32:                                               ; preds = %28, %23
  %33 = phi ptr [ %26, %23 ], [ %30, %28 ]
  %34 = load i32, ptr %33, align 4
  store i32 %34, ptr %5, align 4
  call void @llvm.lifetime.start.p0(ptr %6) #18
  %35 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %36 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %35, i32 0, i32 2
  %37 = load ptr, ptr %36, align 8
  %38 = getelementptr inbounds i8, ptr %37, i32 15
  %39 = call ptr @llvm.ptrmask.p0.i64(ptr %38, i64 -16)
  %40 = getelementptr i8, ptr %39, i32 16
  store ptr %40, ptr %36, align 8
  %41 = load x86_fp80, ptr %39, align 16
  store x86_fp80 %41, ptr %6, align 16
  call void @llvm.lifetime.start.p0(ptr %7) #18
  %42 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %43 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %42, i32 0, i32 2
  %44 = load ptr, ptr %43, align 8
  %45 = getelementptr i8, ptr %44, i32 24
  store ptr %45, ptr %43, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %7, ptr align 8 %44, i64 24, i1 false)
  call void @llvm.lifetime.start.p0(ptr %8) #18
  %46 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %47 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %46, i32 0, i32 0
  %48 = load i32, ptr %47, align 16
  %49 = icmp ule i32 %48, 40
  %50 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %46, i32 0, i32 1
  %51 = load i32, ptr %50, align 4
  %52 = icmp ule i32 %51, 160
  %53 = and i1 %49, %52
  br i1 %53, label %54, label %65

54:                                               ; preds = %32
  %55 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %46, i32 0, i32 3
  %56 = load ptr, ptr %55, align 16
  %57 = getelementptr i8, ptr %56, i32 %48
  %58 = getelementptr i8, ptr %56, i32 %51
  %59 = load double, ptr %58, align 8
  %60 = getelementptr inbounds nuw { double, i32 }, ptr %9, i32 0, i32 0
  store double %59, ptr %60, align 8
  %61 = load i32, ptr %57, align 4
  %62 = getelementptr inbounds nuw { double, i32 }, ptr %9, i32 0, i32 1
  store i32 %61, ptr %62, align 8
  %63 = add i32 %48, 8
  store i32 %63, ptr %47, align 16
  %64 = add i32 %51, 16
  store i32 %64, ptr %50, align 4
  br label %69

65:                                               ; preds = %32
  %66 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %46, i32 0, i32 2
  %67 = load ptr, ptr %66, align 8
  %68 = getelementptr i8, ptr %67, i32 16
  store ptr %68, ptr %66, align 8
  br label %69

69:                                               ; preds = %65, %54
  %70 = phi ptr [ %9, %54 ], [ %67, %65 ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %8, ptr align 8 %70, i64 16, i1 false)
  %71 = load i32, ptr %5, align 4
  %72 = load x86_fp80, ptr %6, align 16
  %73 = getelementptr inbounds nuw %struct.big, ptr %7, i32 0, i32 2
  %74 = load i64, ptr %73, align 8
  %75 = getelementptr inbounds nuw %struct.mixed, ptr %8, i32 0, i32 0
  %76 = load double, ptr %75, align 8
  %77 = getelementptr inbounds nuw %struct.mixed, ptr %8, i32 0, i32 1
  %78 = load i32, ptr %77, align 8
  %79 = call i32 (ptr, ...) @printf(ptr noundef @.str.81, i32 noundef %71, x86_fp80 noundef %72, i64 noundef %74, double noundef %76, i32 noundef %78)
  %80 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %4, i64 0, i64 0
  %81 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  call void @llvm.va_copy.p0(ptr %80, ptr %81)
  %82 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %4, i64 0, i64 0
  %83 = call i32 @vprintf(ptr noundef @.str.82, ptr noundef %82) #18
  %84 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %4, i64 0, i64 0
  call void @llvm.va_end.p0(ptr %84)
  call void @llvm.lifetime.start.p0(ptr %10) #18
  store i32 0, ptr %10, align 4
  br label %85

85:                                               ; preds = %124, %69
  %86 = load i32, ptr %10, align 4
  %87 = icmp slt i32 %86, 5
  br i1 %87, label %89, label %88

88:                                               ; preds = %85
  call void @llvm.lifetime.end.p0(ptr %10) #18
  br label %127

89:                                               ; preds = %85
  %90 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %91 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %90, i32 0, i32 1
  %92 = load i32, ptr %91, align 4
  %93 = icmp ule i32 %92, 160
  br i1 %93, label %94, label %99

94:                                               ; preds = %89
  %95 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %90, i32 0, i32 3
  %96 = load ptr, ptr %95, align 16
  %97 = getelementptr i8, ptr %96, i32 %92
  %98 = add i32 %92, 16
  store i32 %98, ptr %91, align 4
  br label %103

99:                                               ; preds = %89
  %100 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %90, i32 0, i32 2
  %101 = load ptr, ptr %100, align 8
  %102 = getelementptr i8, ptr %101, i32 8
  store ptr %102, ptr %100, align 8
  br label %103

103:                                              ; preds = %99, %94
  %104 = phi ptr [ %97, %94 ], [ %101, %99 ]
  %105 = load double, ptr %104, align 8
  %106 = call i32 (ptr, ...) @printf(ptr noundef @.str.83, double noundef %105)
  %107 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %108 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %107, i32 0, i32 0
  %109 = load i32, ptr %108, align 16
  %110 = icmp ule i32 %109, 40
  br i1 %110, label %111, label %116

111:                                              ; preds = %103
  %112 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %107, i32 0, i32 3
  %113 = load ptr, ptr %112, align 16
  %114 = getelementptr i8, ptr %113, i32 %109
  %115 = add i32 %109, 8
  store i32 %115, ptr %108, align 16
  br label %120

116:                                              ; preds = %103
  %117 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %107, i32 0, i32 2
  %118 = load ptr, ptr %117, align 8
  %119 = getelementptr i8, ptr %118, i32 8
  store ptr %119, ptr %117, align 8
  br label %120

120:                                              ; preds = %116, %111
  %121 = phi ptr [ %114, %111 ], [ %118, %116 ]
  %122 = load i32, ptr %121, align 4
  %123 = call i32 (ptr, ...) @printf(ptr noundef @.str.84, i32 noundef %122)
  br label %124

124:                                              ; preds = %120
  %125 = load i32, ptr %10, align 4
  %126 = add nsw i32 %125, 1
  store i32 %126, ptr %10, align 4
  br label %85, !llvm.loop !13

127:                                              ; preds = %88
  call void @llvm.lifetime.start.p0(ptr %11) #18
  store i32 0, ptr %11, align 4
  br label %128

128:                                              ; preds = %150, %127
  %129 = load i32, ptr %11, align 4
  %130 = icmp slt i32 %129, 4
  br i1 %130, label %132, label %131

131:                                              ; preds = %128
  call void @llvm.lifetime.end.p0(ptr %11) #18
  br label %153

132:                                              ; preds = %128
  %133 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %134 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %133, i32 0, i32 1
  %135 = load i32, ptr %134, align 4
  %136 = icmp ule i32 %135, 160
  br i1 %136, label %137, label %142

137:                                              ; preds = %132
  %138 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %133, i32 0, i32 3
  %139 = load ptr, ptr %138, align 16
  %140 = getelementptr i8, ptr %139, i32 %135
  %141 = add i32 %135, 16
  store i32 %141, ptr %134, align 4
  br label %146

142:                                              ; preds = %132
  %143 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %133, i32 0, i32 2
  %144 = load ptr, ptr %143, align 8
  %145 = getelementptr i8, ptr %144, i32 8
  store ptr %145, ptr %143, align 8
  br label %146

146:                                              ; preds = %142, %137
  %147 = phi ptr [ %140, %137 ], [ %144, %142 ]
  %148 = load double, ptr %147, align 8
  %149 = call i32 (ptr, ...) @printf(ptr noundef @.str.83, double noundef %148)
  br label %150

150:                                              ; preds = %146
  %151 = load i32, ptr %11, align 4
  %152 = add nsw i32 %151, 1
  store i32 %152, ptr %11, align 4
  br label %128, !llvm.loop !14

153:                                              ; preds = %131
  %154 = call i32 @puts(ptr noundef @.str.5)
  %155 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  call void @llvm.va_end.p0(ptr %155)
  call void @llvm.lifetime.end.p0(ptr %8) #18
  call void @llvm.lifetime.end.p0(ptr %7) #18
  call void @llvm.lifetime.end.p0(ptr %6) #18
  call void @llvm.lifetime.end.p0(ptr %5) #18
  call void @llvm.lifetime.end.p0(ptr %4) #18
  call void @llvm.lifetime.end.p0(ptr %3) #18
  ret void
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3

; Function Attrs: nounwind uwtable
define internal void @sorting() #0 {
  %1 = alloca [100 x i32], align 16
  %2 = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %1) #18
  call void @llvm.lifetime.start.p0(ptr %2) #18
  store i32 0, ptr %2, align 4
  br label %3

3:                                                ; preds = %13, %0
  %4 = load i32, ptr %2, align 4
  %5 = icmp slt i32 %4, 100
  br i1 %5, label %7, label %6

6:                                                ; preds = %3
  call void @llvm.lifetime.end.p0(ptr %2) #18
  br label %16

7:                                                ; preds = %3
  %8 = call i32 @rand() #18
  %9 = srem i32 %8, 1000
  %10 = load i32, ptr %2, align 4
  %11 = sext i32 %10 to i64
  %12 = getelementptr inbounds [100 x i32], ptr %1, i64 0, i64 %11
  store i32 %9, ptr %12, align 4
  br label %13

13:                                               ; preds = %7
  %14 = load i32, ptr %2, align 4
  %15 = add nsw i32 %14, 1
  store i32 %15, ptr %2, align 4
  br label %3, !llvm.loop !15

16:                                               ; preds = %6
  %17 = getelementptr inbounds [100 x i32], ptr %1, i64 0, i64 0
  call void @qsort(ptr noundef %17, i64 noundef 100, i64 noundef 4, ptr noundef @order)
  %18 = getelementptr inbounds [100 x i32], ptr %1, i64 0, i64 0
  %19 = load i32, ptr %18, align 16
  %20 = getelementptr inbounds [100 x i32], ptr %1, i64 0, i64 99
  %21 = load i32, ptr %20, align 4
  %22 = load i32, ptr @comparisons, align 4
  %23 = getelementptr inbounds [100 x i32], ptr %1, i64 0, i64 0
  %24 = getelementptr inbounds i32, ptr %23, i64 40
  %25 = getelementptr inbounds [100 x i32], ptr %1, i64 0, i64 0
  %26 = call ptr @bsearch(ptr noundef %24, ptr noundef %25, i64 noundef 100, i64 noundef 4, ptr noundef @order)
  %27 = getelementptr inbounds [100 x i32], ptr %1, i64 0, i64 0
  %28 = ptrtoint ptr %26 to i64
  %29 = ptrtoint ptr %27 to i64
  %30 = sub i64 %28, %29
  %31 = sdiv exact i64 %30, 4
  %32 = trunc i64 %31 to i32
  %33 = call i32 (ptr, ...) @printf(ptr noundef @.str.85, i32 noundef %19, i32 noundef %21, i32 noundef %22, i32 noundef %32)
  call void @srand(i32 noundef 42) #18
  %34 = call i32 @_setjmp(ptr noundef @out) #21
  %35 = icmp eq i32 %34, 1
  br i1 %35, label %36, label %40

36:                                               ; preds = %16
  %37 = load i32, ptr @comparisons, align 4
  %38 = call i32 @rand() #18
  %39 = call i32 (ptr, ...) @printf(ptr noundef @.str.86, i32 noundef %37, i32 noundef %38)
  call void @llvm.lifetime.end.p0(ptr %1) #18
  ret void

40:                                               ; preds = %16
  br label %41

41:                                               ; preds = %41, %40
  %42 = getelementptr inbounds [100 x i32], ptr %1, i64 0, i64 0
  call void @qsort(ptr noundef %42, i64 noundef 100, i64 noundef 4, ptr noundef @order)
  br label %41, !llvm.loop !16
}

; Function Attrs: nounwind uwtable
define internal void @numbers(double noundef %0) #0 {
  %2 = alloca double, align 8
  %3 = alloca i32, align 4
  %4 = alloca double, align 8
  %5 = alloca double, align 8
  %6 = alloca %struct.div_t, align 4
  %7 = alloca %struct.ldiv_t, align 8
  store double %0, ptr %2, align 8
  call void @llvm.lifetime.start.p0(ptr %3) #18
  call void @llvm.lifetime.start.p0(ptr %4) #18
  %8 = load double, ptr %2, align 8
  %9 = call double @sin(double noundef %8) #18
  %10 = load double, ptr %2, align 8
  %11 = load double, ptr %2, align 8
  %12 = call double @pow(double noundef %10, double noundef %11) #18
  %13 = load double, ptr %2, align 8
  %14 = call double @tgamma(double noundef %13) #18
  %15 = load double, ptr %2, align 8
  %16 = call double @llvm.maxnum.f64(double %15, double 0x7FF8000000000000)
  %17 = load double, ptr %2, align 8
  %18 = call double @llvm.rint.f64(double %17)
  %19 = load double, ptr %2, align 8
  %20 = call i64 @lround(double noundef %19) #18
  %21 = load double, ptr %2, align 8
  %22 = fptrunc double %21 to float
  %23 = load double, ptr %2, align 8
  %24 = fptrunc double %23 to float
  %25 = call float @llvm.fma.f32(float %22, float %24, float 1.000000e+00)
  %26 = fpext float %25 to double
  %27 = call i32 (ptr, ...) @printf(ptr noundef @.str.87, double noundef %9, double noundef %12, double noundef %14, double noundef %16, double noundef %18, i64 noundef %20, double noundef %26)
  %28 = load double, ptr %2, align 8
  %29 = call double @frexp(double noundef %28, ptr noundef %3) #18
  %30 = call i32 (ptr, ...) @printf(ptr noundef @.str.88, double noundef %29)
  %31 = load double, ptr %2, align 8
  %32 = call { double, double } @llvm.modf.f64(double %31)
  %33 = extractvalue { double, double } %32, 0
  %34 = extractvalue { double, double } %32, 1
  store double %34, ptr %4, align 8
  %35 = call i32 (ptr, ...) @printf(ptr noundef @.str.88, double noundef %33)
  %36 = load i32, ptr %3, align 4
  %37 = load double, ptr %4, align 8
  %38 = load double, ptr %2, align 8
  %39 = call double @ldexp(double noundef %38, i32 noundef 3) #18
  %40 = load double, ptr %2, align 8
  %41 = fdiv double %40, 0.000000e+00
  %42 = load double, ptr %2, align 8
  %43 = fdiv double %42, 0.000000e+00
  %44 = fsub double %41, %43
  %45 = call i1 @llvm.is.fpclass.f64(double %44, i32 3)
  %46 = zext i1 %45 to i32
  %47 = icmp ne i32 %46, 0
  %48 = zext i1 %47 to i32
  %49 = load double, ptr %2, align 8
  %50 = fdiv double %49, 0.000000e+00
  %51 = call double @llvm.fabs.f64(double %50) #22
  %52 = fcmp oeq double %51, 0x7FF0000000000000
  %53 = bitcast double %50 to i64
  %54 = icmp slt i64 %53, 0
  %55 = select i1 %54, i32 -1, i32 1
  %56 = select i1 %52, i32 %55, i32 0
  %57 = icmp ne i32 %56, 0
  %58 = zext i1 %57 to i32
  %59 = load double, ptr %2, align 8
  %60 = fmul double %59, 1.000000e-310
  %61 = fcmp oeq double %60, 0.000000e+00
  br i1 %61, label %62, label %95

62:                                               ; preds = %100, %97, %95, %1
  %63 = phi i32 [ 2, %1 ], [ 0, %95 ], [ 1, %97 ], [ %102, %100 ]
  %64 = icmp eq i32 %63, 3
  %65 = zext i1 %64 to i32
  %66 = call i32 (ptr, ...) @printf(ptr noundef @.str.89, i32 noundef %36, double noundef %37, double noundef %39, i32 noundef %48, i32 noundef %58, i32 noundef %65)
  %67 = call ptr @__errno_location() #19
  store i32 0, ptr %67, align 4
  call void @llvm.lifetime.start.p0(ptr %5) #18
  %68 = load double, ptr %2, align 8
  %69 = fneg double %68
  %70 = call double @sqrt(double noundef %69) #18
  store volatile double %70, ptr %5, align 8
  %71 = load volatile double, ptr %5, align 8
  %72 = load volatile double, ptr %5, align 8
  %73 = fcmp une double %71, %72
  %74 = zext i1 %73 to i32
  %75 = call ptr @__errno_location() #19
  %76 = load volatile i32, ptr %75, align 4
  %77 = icmp eq i32 %76, 33
  %78 = zext i1 %77 to i32
  call void @llvm.lifetime.start.p0(ptr %6) #18
  %79 = load double, ptr %2, align 8
  %80 = fptosi double %79 to i32
  %81 = sub nsw i32 0, %80
  %82 = call i64 @div(i32 noundef 7, i32 noundef %81) #19
  store i64 %82, ptr %6, align 4
  %83 = getelementptr inbounds nuw %struct.div_t, ptr %6, i32 0, i32 0
  %84 = load i32, ptr %83, align 4
  call void @llvm.lifetime.start.p0(ptr %7) #18
  %85 = load double, ptr %2, align 8
  %86 = fptosi double %85 to i64
  %87 = call { i64, i64 } @ldiv(i64 noundef 7, i64 noundef %86) #19
  %88 = getelementptr inbounds nuw { i64, i64 }, ptr %7, i32 0, i32 0
  %89 = extractvalue { i64, i64 } %87, 0
  store i64 %89, ptr %88, align 8
  %90 = getelementptr inbounds nuw { i64, i64 }, ptr %7, i32 0, i32 1
  %91 = extractvalue { i64, i64 } %87, 1
  store i64 %91, ptr %90, align 8
  %92 = getelementptr inbounds nuw %struct.ldiv_t, ptr %7, i32 0, i32 1
  %93 = load i64, ptr %92, align 8
  %94 = call i32 (ptr, ...) @printf(ptr noundef @.str.90, i32 noundef %74, i32 noundef %78, i32 noundef %84, i64 noundef %93)
  call void @llvm.lifetime.end.p0(ptr %7) #18
  call void @llvm.lifetime.end.p0(ptr %6) #18
  call void @llvm.lifetime.end.p0(ptr %5) #18
  call void @llvm.lifetime.end.p0(ptr %4) #18
  call void @llvm.lifetime.end.p0(ptr %3) #18
  ret void

95:                                               ; preds = %1
  %96 = fcmp uno double %60, %60
  br i1 %96, label %62, label %97

97:                                               ; preds = %95
  %98 = call double @llvm.fabs.f64(double %60) #22
  %99 = fcmp oeq double %98, 0x7FF0000000000000
  br i1 %99, label %62, label %100

100:                                              ; preds = %97
  %101 = fcmp uge double %98, 0x10000000000000
  %102 = select i1 %101, i32 4, i32 3
  br label %62
}

; Function Attrs: nounwind uwtable
define internal void @calendar() #0 {
  %1 = alloca [128 x i8], align 16
  %2 = alloca %struct.tm, align 8
  %3 = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #18
  call void @llvm.lifetime.start.p0(ptr %2) #18
  call void @llvm.memset.p0.i64(ptr align 8 %2, i8 0, i64 56, i1 false)
  %4 = getelementptr inbounds { i32, i32, i32, i32, i32, i32, i32, i32, i32, [4 x i8], i64, ptr }, ptr %2, i32 0, i32 2
  store i32 5, ptr %4, align 8
  %5 = getelementptr inbounds { i32, i32, i32, i32, i32, i32, i32, i32, i32, [4 x i8], i64, ptr }, ptr %2, i32 0, i32 3
  store i32 30, ptr %5, align 4
  %6 = getelementptr inbounds { i32, i32, i32, i32, i32, i32, i32, i32, i32, [4 x i8], i64, ptr }, ptr %2, i32 0, i32 4
  store i32 13, ptr %6, align 8
  %7 = getelementptr inbounds { i32, i32, i32, i32, i32, i32, i32, i32, i32, [4 x i8], i64, ptr }, ptr %2, i32 0, i32 5
  store i32 99, ptr %7, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #18
  %8 = call i64 @timegm(ptr noundef %2) #18
  store i64 %8, ptr %3, align 8
  %9 = getelementptr inbounds [128 x i8], ptr %1, i64 0, i64 0
  %10 = call ptr @gmtime(ptr noundef %3) #18
  %11 = call i64 @strftime(ptr noundef %9, i64 noundef 128, ptr noundef @.str.91, ptr noundef %10) #18
  %12 = load i64, ptr %3, align 8
  %13 = getelementptr inbounds [128 x i8], ptr %1, i64 0, i64 0
  %14 = call ptr @asctime(ptr noundef %2) #18
  %15 = call i32 (ptr, ...) @printf(ptr noundef @.str.92, i64 noundef %12, ptr noundef %13, ptr noundef %14)
  call void @llvm.lifetime.end.p0(ptr %3) #18
  call void @llvm.lifetime.end.p0(ptr %2) #18
  call void @llvm.lifetime.end.p0(ptr %1) #18
  ret void
}

; Function Attrs: nounwind
declare ptr @signal(i32 noundef, ptr noundef) #4

; Function Attrs: nounwind uwtable
define internal void @on_signal(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %3 = load i32, ptr %2, align 4
  %4 = call i32 (ptr, ...) @printf(ptr noundef @.str.93, i32 noundef %3)
  ret void
}

; Function Attrs: nounwind
declare i32 @raise(i32 noundef) #4

; Function Attrs: nounwind
declare i32 @atexit(ptr noundef) #4

; Function Attrs: nounwind uwtable
define internal void @first_handler() #0 {
  %1 = call i32 @puts(ptr noundef @.str.94)
  ret void
}

; Function Attrs: nounwind uwtable
define internal void @second_handler() #0 {
  %1 = call i32 @puts(ptr noundef @.str.95)
  ret void
}

; Function Attrs: noreturn nounwind
declare void @exit(i32 noundef) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #5

; Function Attrs: inlinehint nounwind uwtable
define available_externally i32 @putchar(i32 noundef %0) #6 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %3 = load i32, ptr %2, align 4
  %4 = load ptr, ptr @stdout, align 8
  %5 = call i32 @putc(i32 noundef %3, ptr noundef %4)
  ret i32 %5
}

declare i32 @printf(ptr noundef, ...) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #5

; Function Attrs: nounwind
declare i32 @snprintf(ptr noundef, i64 noundef, ptr noundef, ...) #4

declare i32 @putc(i32 noundef, ptr noundef) #1

; Function Attrs: nounwind willreturn memory(none)
declare ptr @__errno_location() #7

; Function Attrs: nounwind
declare i64 @strtol(ptr noundef, ptr noundef, i32 noundef) #4

; Function Attrs: nounwind
declare i64 @strtoul(ptr noundef, ptr noundef, i32 noundef) #4

; Function Attrs: nounwind
declare double @strtod(ptr noundef, ptr noundef) #4

; Function Attrs: nounwind
declare float @strtof(ptr noundef, ptr noundef) #4

; Function Attrs: nounwind
declare x86_fp80 @strtold(ptr noundef, ptr noundef) #4

declare i32 @__isoc99_scanf(ptr noundef, ...) #1

; Function Attrs: inlinehint nounwind uwtable
define available_externally i32 @getchar() #6 {
  %1 = load ptr, ptr @stdin, align 8
  %2 = call i32 @getc(ptr noundef %1)
  ret i32 %2
}

; Function Attrs: nounwind
declare i32 @__isoc99_sscanf(ptr noundef, ptr noundef, ...) #4

declare i32 @getc(ptr noundef) #1

declare noalias ptr @fopen(ptr noundef, ptr noundef) #1

; Function Attrs: nounwind
declare i32 @fprintf(ptr noundef, ptr noundef, ...) #4

declare i32 @fclose(ptr noundef) #1

declare i32 @fputs(ptr noundef, ptr noundef) #1

declare void @rewind(ptr noundef) #1

declare ptr @fgets(ptr noundef, i32 noundef, ptr noundef) #1

; Function Attrs: nounwind
declare i32 @feof(ptr noundef) #4

declare i64 @ftell(ptr noundef) #1

declare i64 @getline(ptr noundef, ptr noundef, ptr noundef) #1

; Function Attrs: nounwind
declare void @free(ptr noundef) #4

; Function Attrs: nounwind
declare i32 @rename(ptr noundef, ptr noundef) #4

; Function Attrs: nounwind
declare ptr @strerror(i32 noundef) #4

declare i32 @ungetc(i32 noundef, ptr noundef) #1

declare i32 @fseek(ptr noundef, i64 noundef, i32 noundef) #1

declare i64 @fwrite(ptr noundef, i64 noundef, i64 noundef, ptr noundef) #1

declare i64 @fread(ptr noundef, i64 noundef, i64 noundef, ptr noundef) #1

; Function Attrs: inlinehint nounwind uwtable
define available_externally i32 @getc_unlocked(ptr noundef %0) #6 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %struct._IO_FILE, ptr %3, i32 0, i32 1
  %5 = load ptr, ptr %4, align 8
  %6 = load ptr, ptr %2, align 8
  %7 = getelementptr inbounds nuw %struct._IO_FILE, ptr %6, i32 0, i32 2
  %8 = load ptr, ptr %7, align 8
  %9 = icmp uge ptr %5, %8
  %10 = zext i1 %9 to i32
  %11 = sext i32 %10 to i64
  %12 = call i64 @llvm.expect.i64(i64 %11, i64 0)
  %13 = icmp ne i64 %12, 0
  br i1 %13, label %14, label %17

14:                                               ; preds = %1
  %15 = load ptr, ptr %2, align 8
  %16 = call i32 @__uflow(ptr noundef %15)
  br label %24

17:                                               ; preds = %1
  %18 = load ptr, ptr %2, align 8
  %19 = getelementptr inbounds nuw %struct._IO_FILE, ptr %18, i32 0, i32 1
  %20 = load ptr, ptr %19, align 8
  %21 = getelementptr inbounds nuw i8, ptr %20, i32 1
  store ptr %21, ptr %19, align 8
  %22 = load i8, ptr %20, align 1
  %23 = zext i8 %22 to i32
  br label %24

24:                                               ; preds = %17, %14
  %25 = phi i32 [ %16, %14 ], [ %23, %17 ]
  ret i32 %25
}

; Function Attrs: nounwind
declare i32 @remove(ptr noundef) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare i64 @llvm.expect.i64(i64, i64) #8

declare i32 @__uflow(ptr noundef) #1

; Function Attrs: nounwind willreturn memory(read)
declare i64 @strspn(ptr noundef, ptr noundef) #9

; Function Attrs: nounwind willreturn memory(read)
declare i64 @strcspn(ptr noundef, ptr noundef) #9

; Function Attrs: nounwind willreturn memory(read)
declare ptr @strchr(ptr noundef, i32 noundef) #9

; Function Attrs: nounwind willreturn memory(read)
declare ptr @strrchr(ptr noundef, i32 noundef) #9

; Function Attrs: nounwind willreturn memory(read)
declare ptr @strpbrk(ptr noundef, ptr noundef) #9

; Function Attrs: nounwind willreturn memory(read)
declare i32 @strncmp(ptr noundef, ptr noundef, i64 noundef) #9

; Function Attrs: nounwind willreturn memory(read)
declare i32 @strcmp(ptr noundef, ptr noundef) #9

; Function Attrs: nounwind
declare ptr @strncat(ptr noundef, ptr noundef, i64 noundef) #4

; Function Attrs: nounwind
declare ptr @strcpy(ptr noundef, ptr noundef) #4

; Function Attrs: nounwind
declare ptr @strtok(ptr noundef, ptr noundef) #4

; Function Attrs: nounwind willreturn memory(none)
declare ptr @__ctype_b_loc() #7

; Function Attrs: nounwind willreturn memory(read)
declare i32 @isxdigit(i32 noundef) #9

; Function Attrs: convergent nocallback nofree nosync nounwind willreturn memory(none)
declare i1 @llvm.is.constant.i32(i32) #10

; Function Attrs: nounwind willreturn memory(none)
declare ptr @__ctype_toupper_loc() #7

; Function Attrs: inlinehint nounwind willreturn memory(read) uwtable
define available_externally i32 @toupper(i32 noundef %0) #11 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %3 = load i32, ptr %2, align 4
  %4 = icmp sge i32 %3, -128
  br i1 %4, label %5, label %15

5:                                                ; preds = %1
  %6 = load i32, ptr %2, align 4
  %7 = icmp slt i32 %6, 256
  br i1 %7, label %8, label %15

8:                                                ; preds = %5
  %9 = call ptr @__ctype_toupper_loc() #19
  %10 = load ptr, ptr %9, align 8
  %11 = load i32, ptr %2, align 4
  %12 = sext i32 %11 to i64
  %13 = getelementptr inbounds i32, ptr %10, i64 %12
  %14 = load i32, ptr %13, align 4
  br label %17

15:                                               ; preds = %5, %1
  %16 = load i32, ptr %2, align 4
  br label %17

17:                                               ; preds = %15, %8
  %18 = phi i32 [ %14, %8 ], [ %16, %15 ]
  ret i32 %18
}

; Function Attrs: nounwind
declare ptr @setlocale(i32 noundef, ptr noundef) #4

; Function Attrs: nounwind
declare ptr @localeconv() #4

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_start.p0(ptr) #12

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_copy.p0(ptr, ptr) #12

; Function Attrs: inlinehint nounwind uwtable
define available_externally i32 @vprintf(ptr noalias noundef %0, ptr noundef %1) #6 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  store ptr %0, ptr %3, align 8
  store ptr %1, ptr %4, align 8
  %5 = load ptr, ptr @stdout, align 8
  %6 = load ptr, ptr %3, align 8
  %7 = load ptr, ptr %4, align 8
  %8 = call i32 @vfprintf(ptr noundef %5, ptr noundef %6, ptr noundef %7) #18
  ret i32 %8
}

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_end.p0(ptr) #12

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64) #13

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #14

; Function Attrs: nounwind
declare i32 @vfprintf(ptr noundef, ptr noundef, ptr noundef) #4

; Function Attrs: nounwind
declare i32 @rand() #4

declare void @qsort(ptr noundef, i64 noundef, i64 noundef, ptr noundef) #1

; Function Attrs: nounwind uwtable
define internal i32 @order(ptr noundef %0, ptr noundef %1) #0 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  store ptr %0, ptr %3, align 8
  store ptr %1, ptr %4, align 8
  %5 = load i32, ptr @comparisons, align 4
  %6 = add nsw i32 %5, 1
  store i32 %6, ptr @comparisons, align 4
  %7 = icmp eq i32 %6, 1000
  br i1 %7, label %8, label %9

8:                                                ; preds = %2
  call void @longjmp(ptr noundef @out, i32 noundef 0) #17
  unreachable

9:                                                ; preds = %2
  %10 = load ptr, ptr %3, align 8
  %11 = load i32, ptr %10, align 4
  %12 = load ptr, ptr %4, align 8
  %13 = load i32, ptr %12, align 4
  %14 = sub nsw i32 %11, %13
  ret i32 %14
}

; Function Attrs: inlinehint nounwind uwtable
define available_externally ptr @bsearch(ptr noundef nonnull %0, ptr noundef nonnull %1, i64 noundef %2, i64 noundef %3, ptr noundef nonnull %4) #6 {
  %6 = alloca ptr, align 8
  %7 = alloca ptr, align 8
  %8 = alloca ptr, align 8
  %9 = alloca i64, align 8
  %10 = alloca i64, align 8
  %11 = alloca ptr, align 8
  %12 = alloca i64, align 8
  %13 = alloca i64, align 8
  %14 = alloca i64, align 8
  %15 = alloca ptr, align 8
  %16 = alloca i32, align 4
  %17 = alloca i32, align 4
  store ptr %0, ptr %7, align 8
  store ptr %1, ptr %8, align 8
  store i64 %2, ptr %9, align 8
  store i64 %3, ptr %10, align 8
  store ptr %4, ptr %11, align 8
  call void @llvm.lifetime.start.p0(ptr %12) #18
  call void @llvm.lifetime.start.p0(ptr %13) #18
  call void @llvm.lifetime.start.p0(ptr %14) #18
  call void @llvm.lifetime.start.p0(ptr %15) #18
  call void @llvm.lifetime.start.p0(ptr %16) #18
  store i64 0, ptr %12, align 8
  %18 = load i64, ptr %9, align 8
  store i64 %18, ptr %13, align 8
  br label %19

19:                                               ; preds = %50, %5
  %20 = load i64, ptr %12, align 8
  %21 = load i64, ptr %13, align 8
  %22 = icmp ult i64 %20, %21
  br i1 %22, label %23, label %51

23:                                               ; preds = %19
  %24 = load i64, ptr %12, align 8
  %25 = load i64, ptr %13, align 8
  %26 = add i64 %24, %25
  %27 = udiv i64 %26, 2
  store i64 %27, ptr %14, align 8
  %28 = load ptr, ptr %8, align 8
  %29 = load i64, ptr %14, align 8
  %30 = load i64, ptr %10, align 8
  %31 = mul i64 %29, %30
  %32 = getelementptr inbounds nuw i8, ptr %28, i64 %31
  store ptr %32, ptr %15, align 8
  %33 = load ptr, ptr %11, align 8
  %34 = load ptr, ptr %7, align 8
  %35 = load ptr, ptr %15, align 8
  %36 = call i32 %33(ptr noundef %34, ptr noundef %35)
  store i32 %36, ptr %16, align 4
  %37 = load i32, ptr %16, align 4
  %38 = icmp slt i32 %37, 0
  br i1 %38, label %39, label %41

39:                                               ; preds = %23
  %40 = load i64, ptr %14, align 8
  store i64 %40, ptr %13, align 8
  br label %50

41:                                               ; preds = %23
  %42 = load i32, ptr %16, align 4
  %43 = icmp sgt i32 %42, 0
  br i1 %43, label %44, label %47

44:                                               ; preds = %41
  %45 = load i64, ptr %14, align 8
  %46 = add i64 %45, 1
  store i64 %46, ptr %12, align 8
  br label %49

47:                                               ; preds = %41
  %48 = load ptr, ptr %15, align 8
  store ptr %48, ptr %6, align 8
  store i32 1, ptr %17, align 4
  br label %52

49:                                               ; preds = %44
  br label %50

50:                                               ; preds = %49, %39
  br label %19, !llvm.loop !17

51:                                               ; preds = %19
  store ptr null, ptr %6, align 8
  store i32 1, ptr %17, align 4
  br label %52

52:                                               ; preds = %51, %47
  call void @llvm.lifetime.end.p0(ptr %16) #18
  call void @llvm.lifetime.end.p0(ptr %15) #18
  call void @llvm.lifetime.end.p0(ptr %14) #18
  call void @llvm.lifetime.end.p0(ptr %13) #18
  call void @llvm.lifetime.end.p0(ptr %12) #18
  %53 = load ptr, ptr %6, align 8
  ret ptr %53
}

; Function Attrs: nounwind
declare void @srand(i32 noundef) #4

; Function Attrs: nounwind returns_twice
declare i32 @_setjmp(ptr noundef) #15

; Function Attrs: noreturn nounwind
declare void @longjmp(ptr noundef, i32 noundef) #2

; Function Attrs: nounwind
declare double @sin(double noundef) #4

; Function Attrs: nounwind
declare double @pow(double noundef, double noundef) #4

; Function Attrs: nounwind
declare double @tgamma(double noundef) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.maxnum.f64(double, double) #13

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.rint.f64(double) #13

; Function Attrs: nounwind
declare i64 @lround(double noundef) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fma.f32(float, float, float) #13

; Function Attrs: nounwind
declare double @frexp(double noundef, ptr noundef) #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { double, double } @llvm.modf.f64(double) #16

; Function Attrs: nounwind
declare double @ldexp(double noundef, i32 noundef) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i1 @llvm.is.fpclass.f64(double, i32 immarg) #13

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fabs.f64(double) #13

; Function Attrs: nounwind
declare double @sqrt(double noundef) #4

; Function Attrs: nounwind willreturn memory(none)
declare i64 @div(i32 noundef, i32 noundef) #7

; Function Attrs: nounwind willreturn memory(none)
declare { i64, i64 } @ldiv(i64 noundef, i64 noundef) #7

; Function Attrs: nounwind
declare i64 @timegm(ptr noundef) #4

; Function Attrs: nounwind
declare i64 @strftime(ptr noundef, i64 noundef, ptr noundef, ptr noundef) #4

; Function Attrs: nounwind
declare ptr @gmtime(ptr noundef) #4

; Function Attrs: nounwind
declare ptr @asctime(ptr noundef) #4

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { noreturn nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { inlinehint nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nounwind willreturn memory(none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #8 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #9 = { nounwind willreturn memory(read) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #10 = { convergent nocallback nofree nosync nounwind willreturn memory(none) }
attributes #11 = { inlinehint nounwind willreturn memory(read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #12 = { nocallback nofree nosync nounwind willreturn }
attributes #13 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #14 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #15 = { nounwind returns_twice "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #16 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #17 = { noreturn nounwind }
attributes #18 = { nounwind }
attributes #19 = { nounwind willreturn memory(none) }
attributes #20 = { nounwind willreturn memory(read) }
attributes #21 = { nounwind returns_twice }
attributes #22 = { memory(none) }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = distinct !{!4, !5, !6}
!5 = !{!"llvm.loop.mustprogress"}
!6 = !{!"llvm.loop.unroll.disable"}
!7 = distinct !{!7, !5, !6}
!8 = distinct !{!8, !5, !6}
!9 = distinct !{!9, !5, !6}
!10 = distinct !{!10, !5, !6}
!11 = distinct !{!11, !5, !6}
!12 = distinct !{!12, !5, !6}
!13 = distinct !{!13, !5, !6}
!14 = distinct !{!14, !5, !6}
!15 = distinct !{!15, !5, !6}
!16 = distinct !{!16, !6}
!17 = distinct !{!17, !5, !6}
