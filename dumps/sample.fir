fir 2
target little P [i8 1, i16 2, i32 4, i64 8, i128 16, f80 16] []
type %0 = {i32, i32} named "%struct.point"
llvm [%0] header "source_filename = \22sample.c\22\0Atarget datalayout = \22e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\22\0Atarget triple = \22x86_64-pc-linux-gnu\22\0A" metadata "!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}\0A\0C!7 = !{i32 7, !\22uwtable\22, i32 2}\0C!6 = !{i32 7, !\22PIE Level\22, i32 2}\0C!5 = !{i32 8, !\22PIC Level\22, i32 2}\0C!4 = !{i32 1, !\22wchar_size\22, i32 4}\0C!3 = !{i32 2, !\22Debug Info Version\22, i32 3}\0C!2 = !{i32 7, !\22Dwarf Version\22, i32 5}" numbered_below 148 line_tables newer_flags
type %1 = [6 x i32]
constant @main.primes %1 = {2, 3, 5, 7, 11, 13} align 16 internal
type %2 = [4 x %0]
constant @__const.main.points %2 = {zero, {5, 9}, {-3, 4}, {8, -1}} align 16 private before " unnamed_addr"
type %3 = [14 x i8]
constant @.str %3 = "%u %d %ld %d\0A\00" align 1 private before " unnamed_addr"
source 0 = "gcd" "sample.c" directory "." 12 12 unit "sample.c" directory "." language "DW_LANG_C11"
scope 0 = 0 directory "."

function @gcd(i32, i32) -> i32 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" from 0 {
  slot s0 i32 align 4
  slot s1 i32 align 4
  slot s2 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Proj i32 1 (n2)
  n5 = Const i32 0
  n6 = Cmp b eq (n4, n5) ! "sample.c" 13 11 in 0
  n7 = Cond T (n6) ! "sample.c" 13 11 in 0
  n8 = Proj X 0 (n7) ! "sample.c" 13 11 in 0
  n9 = Proj X 1 (n7) ! "sample.c" 13 11 in 0
n10: (n17, n8) ! "sample.c" 13 11 in 0
  n11 = Phi i32 (n12, n3) ! "sample.c" 15 12 in 0
  n12 = Phi i32 (n14, n4) ! "sample.c" 15 12 in 0
  n13 = Mod T (n1, n11, n12) ! "sample.c" 15 21 in 0
  n14 = Proj i32 1 (n13) ! "sample.c" 15 21 in 0
  n15 = Cmp b eq (n14, n5) ! "sample.c" 13 11 in 0
  n16 = Cond T (n15) ! "sample.c" 13 11 in 0
  n17 = Proj X 0 (n16) ! "sample.c" 13 11 in 0
  n18 = Proj X 1 (n16) ! "sample.c" 13 11 in 0
n19: (n18, n9) ! "sample.c" 14 9 in 0
  n20 = Phi i32 (n12, n3) ! "sample.c" 15 12 in 0
  n21 = Return X (n1, n20) ! "sample.c" 16 1 in 0
end: (n21)
  End (n1, n10)
}
source 1 = "digit_sum" "sample.c" directory "." 18 18 unit "sample.c" directory "." language "DW_LANG_C11"
scope 1 = 1 directory "."

function @digit_sum(i32) -> i32 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" from 1 {
  slot s0 i32 align 4
  slot s1 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 0
  n5 = Const i32 10
  n6 = Cmp b ne (n3, n4) ! "sample.c" 20 14 in 1
  n7 = Cond T (n6) ! "sample.c" 20 5 in 1
  n8 = Proj X 0 (n7) ! "sample.c" 20 5 in 1
  n9 = Proj X 1 (n7) ! "sample.c" 20 5 in 1
n10: (n20, n9) must_progress unroll disable ! "sample.c" 22 5 in 1
  n11 = Phi i32 (n15, n4) ! "sample.c" 22 12 in 1
  n12 = Phi i32 (n16, n3) ! "sample.c" 20 12 in 1
  n13 = DivMod T (n1, n12, n5) ! "sample.c" 21 18 in 1
  n14 = Proj i32 2 (n13) ! "sample.c" 21 18 in 1
  n15 = Add i32 (n11, n14) ! "sample.c" 21 13 in 1
  n16 = Proj i32 1 (n13) ! "sample.c" 21 18 in 1
  n17 = Cmp b ne (n16, n4) ! "sample.c" 20 14 in 1
  n18 = Cond T (n17) ! "sample.c" 20 5 in 1
  n19 = Proj X 0 (n18) ! "sample.c" 20 5 in 1
  n20 = Proj X 1 (n18) ! "sample.c" 20 5 in 1
n21: (n19, n8) ! "sample.c" 20 5 in 1
  n22 = Phi i32 (n15, n4) ! "sample.c" 20 5 in 1
  n23 = Return X (n1, n22) ! "sample.c" 22 5 in 1
end: (n23)
  End (n1, n10)
}

function @llvm.lifetime.start.p0(P promises [no_capture]) no_unwind attributes " nocallback nofree nosync willreturn memory(argmem: readwrite)"

function @llvm.lifetime.end.p0(P promises [no_capture]) no_unwind attributes " nocallback nofree nosync willreturn memory(argmem: readwrite)"
source 2 = "weighted_sum" "sample.c" directory "." 25 25 unit "sample.c" directory "." language "DW_LANG_C11"
scope 2 = 2 directory "."
alias_type 0 = "Simple C/C++ TBAA" []
alias_type 1 = "omnipotent char" [0 at 0]
alias_type 2 = "int" [1 at 0]

function @weighted_sum(P, i32) -> i64 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" from 2 {
  slot s0 P align 8
  slot s1 i32 align 4
  slot s2 i64 align 8
  slot s3 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj P 0 (n2)
  n4 = Proj i32 1 (n2)
  n5 = Const i64 0
  n6 = Const i32 0
  n7 = Const i64 4
  n8 = Cmp b sgt (n4, n6) ! "sample.c" 27 23 in 2
  n9 = Const i64 1
  n10 = Const i64 7
  n11 = Cond T (n8) ! "sample.c" 27 5 in 2
  n12 = Proj X 0 (n11) ! "sample.c" 27 5 in 2
  n13 = Proj X 1 (n11) ! "sample.c" 27 5 in 2
n14: (n13) ! "sample.c" 29 5 in 2
  n15 = Conv i64 signed (n4) ! "sample.c" 27 23 in 2
  n16 = Jmp X ! "sample.c" 29 5 in 2
n17: (n35, n16) must_progress unroll disable ! "sample.c" 29 5 in 2
  n18 = Phi i64 (n29, n5) ! "sample.c" 29 12 in 2
  n19 = Phi M (n25, n1) ! "sample.c" 27 10 in 2
  n20 = Phi i64 (n31, n5) ! "sample.c" 27 21 in 2
  n21 = Phi i64 (n30, n5) ! "sample.c" 28 31 in 2
  n22 = Mul i64 (n20, n7) no_signed_wrap ! "sample.c" 28 16 in 2
  n23 = Add P (n3, n22) in_bounds ! "sample.c" 28 16 in 2
  n24 = Load T i32 align 4 (n19, n23) through 2 ! "sample.c" 28 16 in 2
  n25 = Proj M 0 (n24) ! "sample.c" 28 16 in 2
  n26 = Proj i32 1 (n24) ! "sample.c" 28 16 in 2
  n27 = Conv i64 signed (n26) ! "sample.c" 28 26 in 2
  n28 = Mul i64 (n27, n21) no_signed_wrap ! "sample.c" 28 26 in 2
  n29 = Add i64 (n18, n28) no_signed_wrap ! "sample.c" 28 13 in 2
  n30 = Add i64 (n21, n10) ! "sample.c" 27 33 in 2
  n31 = Add i64 (n20, n9) no_signed_wrap no_unsigned_wrap ! "sample.c" 27 33 in 2
  n32 = Cmp b ne (n31, n15) ! "sample.c" 27 23 in 2
  n33 = Cond T (n32) ! "sample.c" 27 5 in 2
  n34 = Proj X 0 (n33) ! "sample.c" 27 5 in 2
  n35 = Proj X 1 (n33) ! "sample.c" 27 5 in 2
n36: (n34, n12) ! "sample.c" 27 5 in 2
  n37 = Phi i64 (n29, n5) ! "sample.c" 27 10 in 2
  n38 = Phi M (n25, n1) ! "sample.c" 27 10 in 2
  n39 = Return X (n38, n37) ! "sample.c" 29 5 in 2
end: (n39)
  End (n19, n17)
}
source 3 = "nearest" "sample.c" directory "." 32 32 unit "sample.c" directory "." language "DW_LANG_C11"
scope 3 = 3 directory "."
source 4 = "distance2" "sample.c" directory "." 10 10 unit "sample.c" directory "." language "DW_LANG_C11"
scope 4 = 4 directory "." inlined_at "sample.c" 35 13 in 3
source 5 = "square" "sample.c" directory "." 8 8 unit "sample.c" directory "." language "DW_LANG_C11"
scope 5 = 5 directory "." inlined_at "sample.c" 10 63 in 4
scope 6 = 5 directory "." inlined_at "sample.c" 10 83 in 4
scope 7 = 4 directory "." inlined_at "sample.c" 35 40 in 3
scope 8 = 5 directory "." inlined_at "sample.c" 10 63 in 7
scope 9 = 5 directory "." inlined_at "sample.c" 10 83 in 7

function @nearest(P, i32, i64) -> i32 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" from 3 {
  slot s0 %0 align 4
  slot s1 P align 8
  slot s2 i32 align 4
  slot s3 i32 align 4
  slot s4 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj P 0 (n2)
  n4 = Proj i32 1 (n2)
  n5 = Proj i64 2 (n2)
  n6 = Const i32 0
  n7 = Const i32 1
  n8 = Const i64 8
  n9 = Const i64 32
  n10 = Cmp b sgt (n4, n7) ! "sample.c" 34 23 in 3
  n11 = Const i64 1
  n12 = Cond T (n10) ! "sample.c" 34 5 in 3
  n13 = Proj X 0 (n12) ! "sample.c" 34 5 in 3
  n14 = Proj X 1 (n12) ! "sample.c" 34 5 in 3
n15: (n14) ! "sample.c" 37 5 in 3
  n16 = Conv i32 (n5) ! "sample.c" 10 78 in 4
  n17 = Shr i64 (n5, n9) ! "sample.c" 10 98 in 4
  n18 = Conv i32 (n17) ! "sample.c" 10 98 in 4
  n19 = Conv i64 signed (n4) ! "sample.c" 34 23 in 3
  n20 = Jmp X ! "sample.c" 37 5 in 3
n21: (n59, n20) must_progress unroll disable ! "sample.c" 37 5 in 3
  n22 = Phi i32 (n54, n6) ! "sample.c" 37 12 in 3
  n23 = Phi M (n42, n1) ! "sample.c" 34 10 in 3
  n24 = Phi i64 (n55, n11) ! "sample.c" 34 21 in 3
  n25 = Mul i64 (n24, n8) no_signed_wrap ! "sample.c" 35 23 in 3
  n26 = Add P (n3, n25) in_bounds ! "sample.c" 35 23 in 3
  n27 = Load T i64 align 4 (n23, n26) ! "sample.c" 35 13 in 3
  n28 = Proj M 0 (n27) ! "sample.c" 35 13 in 3
  n29 = Proj i64 1 (n27) ! "sample.c" 35 13 in 3
  n30 = Conv i32 (n29) ! "sample.c" 10 72 in 4
  n31 = Sub i32 (n30, n16) no_signed_wrap ! "sample.c" 10 74 in 4
  n32 = Mul i32 (n31, n31) no_signed_wrap ! "sample.c" 8 37 in 5
  n33 = Shr i64 (n29, n9) ! "sample.c" 10 92 in 4
  n34 = Conv i32 (n33) ! "sample.c" 10 92 in 4
  n35 = Sub i32 (n34, n18) no_signed_wrap ! "sample.c" 10 94 in 4
  n36 = Mul i32 (n35, n35) no_signed_wrap ! "sample.c" 8 37 in 6
  n37 = Add i32 (n32, n36) ! "sample.c" 10 81 in 4
  n38 = Conv i64 (n22) ! "sample.c" 35 50 in 3
  n39 = Mul i64 (n38, n8) no_signed_wrap ! "sample.c" 35 50 in 3
  n40 = Add P (n3, n39) in_bounds ! "sample.c" 35 50 in 3
  n41 = Load T i64 align 4 (n28, n40) ! "sample.c" 35 40 in 3
  n42 = Proj M 0 (n41) ! "sample.c" 35 40 in 3
  n43 = Proj i64 1 (n41) ! "sample.c" 35 40 in 3
  n44 = Conv i32 (n43) ! "sample.c" 10 72 in 7
  n45 = Sub i32 (n44, n16) no_signed_wrap ! "sample.c" 10 74 in 7
  n46 = Mul i32 (n45, n45) no_signed_wrap ! "sample.c" 8 37 in 8
  n47 = Shr i64 (n43, n9) ! "sample.c" 10 92 in 7
  n48 = Conv i32 (n47) ! "sample.c" 10 92 in 7
  n49 = Sub i32 (n48, n18) no_signed_wrap ! "sample.c" 10 94 in 7
  n50 = Mul i32 (n49, n49) no_signed_wrap ! "sample.c" 8 37 in 9
  n51 = Add i32 (n46, n50) ! "sample.c" 10 81 in 7
  n52 = Cmp b slt (n37, n51) ! "sample.c" 35 38 in 3
  n53 = Conv i32 (n24) no_signed_wrap no_unsigned_wrap ! "sample.c" 34 21 in 3
  n54 = Mux i32 (n52, n22, n53) ! "sample.c" 35 38 in 3
  n55 = Add i64 (n24, n11) no_signed_wrap no_unsigned_wrap ! "sample.c" 34 33 in 3
  n56 = Cmp b ne (n55, n19) ! "sample.c" 34 23 in 3
  n57 = Cond T (n56) ! "sample.c" 34 5 in 3
  n58 = Proj X 0 (n57) ! "sample.c" 34 5 in 3
  n59 = Proj X 1 (n57) ! "sample.c" 34 5 in 3
n60: (n58, n13) ! "sample.c" 34 5 in 3
  n61 = Phi i32 (n54, n6) ! "sample.c" 34 10 in 3
  n62 = Phi M (n42, n1) ! "sample.c" 34 10 in 3
  n63 = Return X (n62, n61) ! "sample.c" 37 5 in 3
end: (n63)
  End (n23, n21)
}
source 6 = "main" "sample.c" directory "." 40 40 unit "sample.c" directory "." language "DW_LANG_C11"
scope 10 = 6 directory "."
scope 11 = 1 directory "." inlined_at "sample.c" 44 46 in 10
scope 12 = 2 directory "." inlined_at "sample.c" 44 68 in 10
scope 13 = 3 directory "." inlined_at "sample.c" 44 93 in 10
scope 14 = 4 directory "." inlined_at "sample.c" 35 13 in 13
scope 15 = 5 directory "." inlined_at "sample.c" 10 63 in 14
scope 16 = 5 directory "." inlined_at "sample.c" 10 83 in 14
scope 17 = 4 directory "." inlined_at "sample.c" 35 40 in 13
scope 18 = 5 directory "." inlined_at "sample.c" 10 63 in 17
scope 19 = 5 directory "." inlined_at "sample.c" 10 83 in 17

function @main() -> i32 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" from 6 {
  slot s0 i32 align 4
  slot s1 %2 align 16
  slot s2 %0 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Const i32 0
  n3 = Address P @__const.main.points
  n4 = Const i32 987654321
  n5 = Address P @main.primes
  n6 = Address P @printf
  n7 = Address P @.str
  n8 = Const i32 10
  n9 = Const i64 0
  n10 = Const i64 4
  n11 = Const i64 8
  n12 = Const i64 32
  n13 = Const i32 -6
  n14 = Const i32 -1
  n15 = Const i64 1
  n16 = Const i64 6
  n17 = Const i64 7
  n18 = Const i32 21
  n19 = Jmp X ! "sample.c" 20 5 in 11
n20: (n30, n19) must_progress unroll disable ! "sample.c" 22 5 in 11
  n21 = Phi i32 (n26, n4) ! "sample.c" 20 12 in 11
  n22 = Phi i32 (n25, n2) ! "sample.c" 22 12 in 11
  n23 = DivMod T (n1, n21, n8) ! "sample.c" 21 18 in 11
  n24 = Proj i32 2 (n23) ! "sample.c" 21 18 in 11
  n25 = Add i32 (n22, n24) ! "sample.c" 21 13 in 11
  n26 = Proj i32 1 (n23) ! "sample.c" 21 18 in 11
  n27 = Cmp b ne (n26, n2) ! "sample.c" 20 14 in 11
  n28 = Cond T (n27) ! "sample.c" 20 5 in 11
  n29 = Proj X 0 (n28) ! "sample.c" 20 5 in 11
  n30 = Proj X 1 (n28) ! "sample.c" 20 5 in 11
n31: (n49, n29) must_progress unroll disable ! "sample.c" 29 5 in 12
  n32 = Phi M (n39, n1) ! "sample.c" 27 10 in 12
  n33 = Phi i64 (n43, n9) ! "sample.c" 29 12 in 12
  n34 = Phi i64 (n45, n9) ! "sample.c" 27 21 in 12
  n35 = Phi i64 (n44, n9) ! "sample.c" 28 31 in 12
  n36 = Mul i64 (n34, n10) no_signed_wrap ! "sample.c" 28 16 in 12
  n37 = Add P (n5, n36) in_bounds ! "sample.c" 28 16 in 12
  n38 = Load T i32 align 4 (n32, n37) through 2 ! "sample.c" 28 16 in 12
  n39 = Proj M 0 (n38) ! "sample.c" 28 16 in 12
  n40 = Proj i32 1 (n38) ! "sample.c" 28 16 in 12
  n41 = Conv i64 signed (n40) ! "sample.c" 28 26 in 12
  n42 = Mul i64 (n41, n35) no_signed_wrap ! "sample.c" 28 26 in 12
  n43 = Add i64 (n33, n42) no_signed_wrap ! "sample.c" 28 13 in 12
  n44 = Add i64 (n35, n17) ! "sample.c" 27 33 in 12
  n45 = Add i64 (n34, n15) no_signed_wrap no_unsigned_wrap ! "sample.c" 27 33 in 12
  n46 = Cmp b ne (n45, n16) ! "sample.c" 27 23 in 12
  n47 = Cond T (n46) ! "sample.c" 27 5 in 12
  n48 = Proj X 0 (n47) ! "sample.c" 27 5 in 12
  n49 = Proj X 1 (n47) ! "sample.c" 27 5 in 12
n50: (n88, n48) must_progress unroll disable ! "sample.c" 37 5 in 13
  n51 = Phi M (n71, n39) ! "sample.c" 34 10 in 13
  n52 = Phi i32 (n83, n2) ! "sample.c" 37 12 in 13
  n53 = Phi i64 (n84, n15) ! "sample.c" 34 21 in 13
  n54 = Mul i64 (n53, n11) no_signed_wrap ! "sample.c" 35 23 in 13
  n55 = Add P (n3, n54) in_bounds ! "sample.c" 35 23 in 13
  n56 = Load T i64 align 4 (n51, n55) ! "sample.c" 35 13 in 13
  n57 = Proj M 0 (n56) ! "sample.c" 35 13 in 13
  n58 = Proj i64 1 (n56) ! "sample.c" 35 13 in 13
  n59 = Conv i32 (n58) ! "sample.c" 10 72 in 14
  n60 = Add i32 (n59, n13) no_signed_wrap ! "sample.c" 10 74 in 14
  n61 = Mul i32 (n60, n60) no_signed_wrap ! "sample.c" 8 37 in 15
  n62 = Shr i64 (n58, n12) ! "sample.c" 10 92 in 14
  n63 = Conv i32 (n62) ! "sample.c" 10 92 in 14
  n64 = Add i32 (n63, n14) no_signed_wrap ! "sample.c" 10 94 in 14
  n65 = Mul i32 (n64, n64) no_signed_wrap ! "sample.c" 8 37 in 16
  n66 = Add i32 (n61, n65) ! "sample.c" 10 81 in 14
  n67 = Conv i64 (n52) ! "sample.c" 35 50 in 13
  n68 = Mul i64 (n67, n11) no_signed_wrap ! "sample.c" 35 50 in 13
  n69 = Add P (n3, n68) in_bounds ! "sample.c" 35 50 in 13
  n70 = Load T i64 align 4 (n57, n69) ! "sample.c" 35 40 in 13
  n71 = Proj M 0 (n70) ! "sample.c" 35 40 in 13
  n72 = Proj i64 1 (n70) ! "sample.c" 35 40 in 13
  n73 = Conv i32 (n72) ! "sample.c" 10 72 in 17
  n74 = Add i32 (n73, n13) no_signed_wrap ! "sample.c" 10 74 in 17
  n75 = Mul i32 (n74, n74) no_signed_wrap ! "sample.c" 8 37 in 18
  n76 = Shr i64 (n72, n12) ! "sample.c" 10 92 in 17
  n77 = Conv i32 (n76) ! "sample.c" 10 92 in 17
  n78 = Add i32 (n77, n14) no_signed_wrap ! "sample.c" 10 94 in 17
  n79 = Mul i32 (n78, n78) no_signed_wrap ! "sample.c" 8 37 in 19
  n80 = Add i32 (n75, n79) ! "sample.c" 10 81 in 17
  n81 = Cmp b slt (n66, n80) ! "sample.c" 35 38 in 13
  n82 = Conv i32 (n53) no_signed_wrap no_unsigned_wrap ! "sample.c" 34 21 in 13
  n83 = Mux i32 (n81, n52, n82) ! "sample.c" 35 38 in 13
  n84 = Add i64 (n53, n15) no_signed_wrap no_unsigned_wrap ! "sample.c" 34 33 in 13
  n85 = Cmp b ne (n84, n10) ! "sample.c" 34 23 in 13
  n86 = Cond T (n85) ! "sample.c" 34 5 in 13
  n87 = Proj X 0 (n86) ! "sample.c" 34 5 in 13
  n88 = Proj X 1 (n86) ! "sample.c" 34 5 in 13
n89: (n87) ! "sample.c" 34 5 in 13
  n90 = Call T (P, ..., i32, i32, i64, i32) -> i32 may_tail (n71, n6, n7, n18, n25, n43, n83) ! "sample.c" 44 5 in 10
  n91 = Proj M 0 (n90) ! "sample.c" 44 5 in 10
  n92 = Return X (n91, n2) ! "sample.c" 45 5 in 10
end: (n92)
  End (n1, n31, n50, n51, n20, n32)
}

function @llvm.memcpy.p0.p0.i64(P promises [no_alias, no_capture, write_only], P promises [no_alias, no_capture, read_only], i64, b abi " immarg") no_unwind attributes " nocallback nofree willreturn memory(argmem: readwrite)"

function @printf(P, ...) -> i32 features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22"
