fir 1
target little P [i8 1, i16 2, i32 4, i64 8, i128 16, f80 16] []
type %0 = {i32, i32} named "%struct.point"
llvm [%0] header "source_filename = \22sample.c\22\0Atarget datalayout = \22e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\22\0Atarget triple = \22x86_64-pc-linux-gnu\22\0A" metadata "!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}\0A\0C!7 = !{i32 7, !\22uwtable\22, i32 2}\0C!6 = !{i32 7, !\22PIE Level\22, i32 2}\0C!5 = !{i32 8, !\22PIC Level\22, i32 2}\0C!4 = !{i32 1, !\22wchar_size\22, i32 4}\0C!3 = !{i32 2, !\22Debug Info Version\22, i32 3}\0C!2 = !{i32 7, !\22Dwarf Version\22, i32 5}" numbered_below 148 line_tables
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
  n6 = Jmp X ! "sample.c" 15 12 in 0
n7: (n6, n19) ! "sample.c" 15 12 in 0
  n8 = Phi i32 (n4, n18) ! "sample.c" 15 12 in 0
  n9 = Phi i32 (n3, n8) ! "sample.c" 15 12 in 0
  n10 = Cmp b eq (n8, n5) ! "sample.c" 13 11 in 0
  n11 = Cond T (n10) ! "sample.c" 13 11 in 0
  n12 = Proj X 0 (n11) ! "sample.c" 13 11 in 0
  n13 = Proj X 1 (n11) ! "sample.c" 13 11 in 0
n14: (n13) ! "sample.c" 14 9 in 0
  n15 = Return X (n1, n9) ! "sample.c" 16 1 in 0
n16: (n12) ! "sample.c" 13 11 in 0
  n17 = Mod T (n1, n9, n8) ! "sample.c" 15 21 in 0
  n18 = Proj i32 1 (n17) ! "sample.c" 15 21 in 0
  n19 = Jmp X ! "sample.c" 15 12 in 0
end: (n15)
  End (n1, n7)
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
  n6 = Const i32 -858993459
  n7 = Const i32 3
  n8 = Jmp X ! "sample.c" 20 5 in 1
n9: (n8, n22) ! "sample.c" 20 5 in 1
  n10 = Phi i32 (n3, n18) ! "sample.c" 20 12 in 1
  n11 = Phi i32 (n4, n21) ! "sample.c" 22 12 in 1
  n12 = Cmp b ne (n10, n4) ! "sample.c" 20 14 in 1
  n13 = Cond T (n12) ! "sample.c" 20 5 in 1
  n14 = Proj X 0 (n13) ! "sample.c" 20 5 in 1
  n15 = Proj X 1 (n13) ! "sample.c" 20 5 in 1
n16: (n15) ! "sample.c" 22 5 in 1
  n17 = Mulh i32 (n10, n6) ! "sample.c" 21 18 in 1
  n18 = Shr i32 (n17, n7) ! "sample.c" 21 18 in 1
  n19 = Mul i32 (n18, n5) ! "sample.c" 21 18 in 1
  n20 = Sub i32 (n10, n19) ! "sample.c" 21 18 in 1
  n21 = Add i32 (n11, n20) ! "sample.c" 21 13 in 1
  n22 = Jmp X ! "sample.c" 20 5 in 1
n23: (n14) ! "sample.c" 20 5 in 1
  n24 = Return X (n1, n11) ! "sample.c" 22 5 in 1
end: (n24)
  End (n9, n1)
}

function @llvm.lifetime.start.p0(P) no_unwind attributes " nocallback nofree nosync willreturn memory(argmem: readwrite)"

function @llvm.lifetime.end.p0(P) no_unwind attributes " nocallback nofree nosync willreturn memory(argmem: readwrite)"
source 2 = "weighted_sum" "sample.c" directory "." 25 25 unit "sample.c" directory "." language "DW_LANG_C11"
scope 2 = 2 directory "."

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
  n7 = Const i32 7
  n8 = Const i32 1
  n9 = Const i64 2
  n10 = Jmp X ! "sample.c" 27 10 in 2
n11: (n10, n32) ! "sample.c" 27 10 in 2
  n12 = Phi M (n1, n25) ! "sample.c" 27 10 in 2
  n13 = Phi i64 (n5, n30) ! "sample.c" 29 12 in 2
  n14 = Phi i32 (n6, n31) ! "sample.c" 27 21 in 2
  n15 = Phi i32 (n6, n27) ! "sample.c" 28 31 in 2
  n16 = Cmp b slt (n14, n4) ! "sample.c" 27 23 in 2
  n17 = Cond T (n16) ! "sample.c" 27 5 in 2
  n18 = Proj X 0 (n17) ! "sample.c" 27 5 in 2
  n19 = Proj X 1 (n17) ! "sample.c" 27 5 in 2
n20: (n19) ! "sample.c" 29 5 in 2
  n21 = Conv i64 signed (n14) ! "sample.c" 28 16 in 2
  n22 = Shl i64 (n21, n9) ! "sample.c" 28 16 in 2
  n23 = Add P (n3, n22) ! "sample.c" 28 16 in 2
  n24 = Load T i32 align 4 (n12, n23) ! "sample.c" 28 16 in 2
  n25 = Proj M 0 (n24) ! "sample.c" 28 16 in 2
  n26 = Proj i32 1 (n24) ! "sample.c" 28 16 in 2
  n27 = Add i32 (n15, n7) ! "sample.c" 28 31 in 2
  n28 = Mul i32 (n26, n15) ! "sample.c" 28 26 in 2
  n29 = Conv i64 signed (n28) ! "sample.c" 28 16 in 2
  n30 = Add i64 (n13, n29) ! "sample.c" 28 13 in 2
  n31 = Add i32 (n14, n8) ! "sample.c" 27 33 in 2
  n32 = Jmp X ! "sample.c" 27 5 in 2
n33: (n18) ! "sample.c" 27 5 in 2
  n34 = Return X (n12, n13) ! "sample.c" 29 5 in 2
end: (n34)
  End (n11, n12)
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
  n8 = Const i64 32
  n9 = Const i64 3
  n10 = Shr i64 (n5, n8) ! "sample.c" 10 98 in 4
  n11 = Conv i32 (n10) ! "sample.c" 10 98 in 4
  n12 = Conv i32 (n5) ! "sample.c" 10 78 in 4
  n13 = Jmp X ! "sample.c" 34 10 in 3
n14: (n13, n54) ! "sample.c" 34 10 in 3
  n15 = Phi M (n1, n41) ! "sample.c" 34 10 in 3
  n16 = Phi i32 (n6, n52) ! "sample.c" 37 12 in 3
  n17 = Phi i32 (n7, n53) ! "sample.c" 34 21 in 3
  n18 = Cmp b slt (n17, n4) ! "sample.c" 34 23 in 3
  n19 = Cond T (n18) ! "sample.c" 34 5 in 3
  n20 = Proj X 0 (n19) ! "sample.c" 34 5 in 3
  n21 = Proj X 1 (n19) ! "sample.c" 34 5 in 3
n22: (n21) ! "sample.c" 37 5 in 3
  n23 = Conv i64 signed (n17) ! "sample.c" 35 23 in 3
  n24 = Shl i64 (n23, n9) ! "sample.c" 35 23 in 3
  n25 = Add P (n3, n24) ! "sample.c" 35 23 in 3
  n26 = Load T i64 align 4 (n15, n25) ! "sample.c" 35 13 in 3
  n27 = Proj M 0 (n26) ! "sample.c" 35 13 in 3
  n28 = Proj i64 1 (n26) ! "sample.c" 35 13 in 3
  n29 = Conv i32 (n28) ! "sample.c" 10 72 in 4
  n30 = Sub i32 (n29, n12) ! "sample.c" 10 74 in 4
  n31 = Mul i32 (n30, n30) ! "sample.c" 8 37 in 5
  n32 = Shr i64 (n28, n8) ! "sample.c" 10 92 in 4
  n33 = Conv i32 (n32) ! "sample.c" 10 92 in 4
  n34 = Sub i32 (n33, n11) ! "sample.c" 10 94 in 4
  n35 = Mul i32 (n34, n34) ! "sample.c" 8 37 in 6
  n36 = Add i32 (n31, n35) ! "sample.c" 10 81 in 4
  n37 = Conv i64 signed (n16) ! "sample.c" 35 50 in 3
  n38 = Shl i64 (n37, n9) ! "sample.c" 35 50 in 3
  n39 = Add P (n3, n38) ! "sample.c" 35 50 in 3
  n40 = Load T i64 align 4 (n27, n39) ! "sample.c" 35 40 in 3
  n41 = Proj M 0 (n40) ! "sample.c" 35 40 in 3
  n42 = Proj i64 1 (n40) ! "sample.c" 35 40 in 3
  n43 = Conv i32 (n42) ! "sample.c" 10 72 in 7
  n44 = Sub i32 (n43, n12) ! "sample.c" 10 74 in 7
  n45 = Mul i32 (n44, n44) ! "sample.c" 8 37 in 8
  n46 = Shr i64 (n42, n8) ! "sample.c" 10 92 in 7
  n47 = Conv i32 (n46) ! "sample.c" 10 92 in 7
  n48 = Sub i32 (n47, n11) ! "sample.c" 10 94 in 7
  n49 = Mul i32 (n48, n48) ! "sample.c" 8 37 in 9
  n50 = Add i32 (n45, n49) ! "sample.c" 10 81 in 7
  n51 = Cmp b slt (n36, n50) ! "sample.c" 35 38 in 3
  n52 = Mux i32 (n51, n16, n17) ! "sample.c" 35 38 in 3
  n53 = Add i32 (n17, n7) ! "sample.c" 34 33 in 3
  n54 = Jmp X ! "sample.c" 34 5 in 3
n55: (n20) ! "sample.c" 34 5 in 3
  n56 = Return X (n15, n16) ! "sample.c" 37 5 in 3
end: (n56)
  End (n14, n15)
}
source 6 = "main" "sample.c" directory "." 40 40 unit "sample.c" directory "." language "DW_LANG_C11"
scope 10 = 6 directory "."
scope 11 = 0 directory "." inlined_at "sample.c" 44 30 in 10
scope 12 = 1 directory "." inlined_at "sample.c" 44 46 in 10
scope 13 = 2 directory "." inlined_at "sample.c" 44 68 in 10
scope 14 = 3 directory "." inlined_at "sample.c" 44 93 in 10
scope 15 = 4 directory "." inlined_at "sample.c" 35 13 in 14
scope 16 = 5 directory "." inlined_at "sample.c" 10 63 in 15
scope 17 = 5 directory "." inlined_at "sample.c" 10 83 in 15
scope 18 = 4 directory "." inlined_at "sample.c" 35 40 in 14
scope 19 = 5 directory "." inlined_at "sample.c" 10 63 in 18
scope 20 = 5 directory "." inlined_at "sample.c" 10 83 in 18

function @main() -> i32 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" from 6 {
  slot s0 i32 align 4
  slot s1 %2 align 16
  slot s2 %0 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj P 1 (Start)
  n3 = Const i32 0
  n4 = Address P @__const.main.points
  n5 = Const i32 1071
  n6 = Const i32 462
  n7 = Const i32 987654321
  n8 = Address P @main.primes
  n9 = Const i32 6
  n10 = Const i32 4
  n11 = Address P @printf
  n12 = Address P @.str
  n13 = Const i32 10
  n14 = Const i64 0
  n15 = Const i32 7
  n16 = Const i32 1
  n17 = Const i64 32
  n18 = Const i32 -6
  n19 = Const i32 -1
  n20 = Member P slot s1 (n2)
  n21 = Builtin T lifetime.start (n1, n20) ! "sample.c" 42 5 in 10
  n22 = Proj M 0 (n21) ! "sample.c" 42 5 in 10
  n23 = CopyB M 32 align 16 (n22, n20, n4) ! "sample.c" 42 18 in 10
  n24 = Const i64 2
  n25 = Const i64 3
  n26 = Const i32 -858993459
  n27 = Const i32 3
  n28 = Jmp X ! "sample.c" 15 12 in 11
n29: (n28, n122) ! "sample.c" 15 12 in 11
  n30 = Phi i32 (n5, n31) ! "sample.c" 15 12 in 11
  n31 = Phi i32 (n6, n121) ! "sample.c" 15 12 in 11
  n32 = Cmp b eq (n31, n3) ! "sample.c" 13 11 in 11
  n33 = Cond T (n32) ! "sample.c" 13 11 in 11
  n34 = Proj X 0 (n33) ! "sample.c" 13 11 in 11
  n35 = Proj X 1 (n33) ! "sample.c" 13 11 in 11
n36: (n35, n49) ! "sample.c" 20 5 in 12
  n37 = Phi i32 (n3, n48) ! "sample.c" 22 12 in 12
  n38 = Phi i32 (n7, n45) ! "sample.c" 20 12 in 12
  n39 = Cmp b ne (n38, n3) ! "sample.c" 20 14 in 12
  n40 = Cond T (n39) ! "sample.c" 20 5 in 12
  n41 = Proj X 0 (n40) ! "sample.c" 20 5 in 12
  n42 = Proj X 1 (n40) ! "sample.c" 20 5 in 12
n43: (n42) ! "sample.c" 22 5 in 12
  n44 = Mulh i32 (n38, n26) ! "sample.c" 21 18 in 12
  n45 = Shr i32 (n44, n27) ! "sample.c" 21 18 in 12
  n46 = Mul i32 (n45, n13) ! "sample.c" 21 18 in 12
  n47 = Sub i32 (n38, n46) ! "sample.c" 21 18 in 12
  n48 = Add i32 (n37, n47) ! "sample.c" 21 13 in 12
  n49 = Jmp X ! "sample.c" 20 5 in 12
n50: (n41, n71) ! "sample.c" 27 10 in 13
  n51 = Phi i32 (n3, n70) ! "sample.c" 27 21 in 13
  n52 = Phi i64 (n14, n69) ! "sample.c" 29 12 in 13
  n53 = Phi M (n23, n64) ! "sample.c" 27 10 in 13
  n54 = Phi i32 (n3, n66) ! "sample.c" 28 31 in 13
  n55 = Cmp b slt (n51, n9) ! "sample.c" 27 23 in 13
  n56 = Cond T (n55) ! "sample.c" 27 5 in 13
  n57 = Proj X 0 (n56) ! "sample.c" 27 5 in 13
  n58 = Proj X 1 (n56) ! "sample.c" 27 5 in 13
n59: (n58) ! "sample.c" 29 5 in 13
  n60 = Conv i64 signed (n51) ! "sample.c" 28 16 in 13
  n61 = Shl i64 (n60, n24) ! "sample.c" 28 16 in 13
  n62 = Add P (n8, n61) ! "sample.c" 28 16 in 13
  n63 = Load T i32 align 4 (n53, n62) ! "sample.c" 28 16 in 13
  n64 = Proj M 0 (n63) ! "sample.c" 28 16 in 13
  n65 = Proj i32 1 (n63) ! "sample.c" 28 16 in 13
  n66 = Add i32 (n54, n15) ! "sample.c" 28 31 in 13
  n67 = Mul i32 (n65, n54) ! "sample.c" 28 26 in 13
  n68 = Conv i64 signed (n67) ! "sample.c" 28 16 in 13
  n69 = Add i64 (n52, n68) ! "sample.c" 28 13 in 13
  n70 = Add i32 (n51, n16) ! "sample.c" 27 33 in 13
  n71 = Jmp X ! "sample.c" 27 5 in 13
n72: (n57, n112) ! "sample.c" 34 10 in 14
  n73 = Phi i32 (n16, n111) ! "sample.c" 34 21 in 14
  n74 = Phi i32 (n3, n110) ! "sample.c" 37 12 in 14
  n75 = Phi M (n53, n99) ! "sample.c" 34 10 in 14
  n76 = Cmp b slt (n73, n10) ! "sample.c" 34 23 in 14
  n77 = Cond T (n76) ! "sample.c" 34 5 in 14
  n78 = Proj X 0 (n77) ! "sample.c" 34 5 in 14
  n79 = Proj X 1 (n77) ! "sample.c" 34 5 in 14
n80: (n79) ! "sample.c" 37 5 in 14
  n81 = Conv i64 signed (n73) ! "sample.c" 35 23 in 14
  n82 = Shl i64 (n81, n25) ! "sample.c" 35 23 in 14
  n83 = Add P (n20, n82) ! "sample.c" 35 23 in 14
  n84 = Load T i64 align 4 (n75, n83) ! "sample.c" 35 13 in 14
  n85 = Proj M 0 (n84) ! "sample.c" 35 13 in 14
  n86 = Proj i64 1 (n84) ! "sample.c" 35 13 in 14
  n87 = Conv i32 (n86) ! "sample.c" 10 72 in 15
  n88 = Add i32 (n87, n18) ! "sample.c" 10 74 in 15
  n89 = Mul i32 (n88, n88) ! "sample.c" 8 37 in 16
  n90 = Shr i64 (n86, n17) ! "sample.c" 10 92 in 15
  n91 = Conv i32 (n90) ! "sample.c" 10 92 in 15
  n92 = Add i32 (n91, n19) ! "sample.c" 10 94 in 15
  n93 = Mul i32 (n92, n92) ! "sample.c" 8 37 in 17
  n94 = Add i32 (n89, n93) ! "sample.c" 10 81 in 15
  n95 = Conv i64 signed (n74) ! "sample.c" 35 50 in 14
  n96 = Shl i64 (n95, n25) ! "sample.c" 35 50 in 14
  n97 = Add P (n20, n96) ! "sample.c" 35 50 in 14
  n98 = Load T i64 align 4 (n85, n97) ! "sample.c" 35 40 in 14
  n99 = Proj M 0 (n98) ! "sample.c" 35 40 in 14
  n100 = Proj i64 1 (n98) ! "sample.c" 35 40 in 14
  n101 = Conv i32 (n100) ! "sample.c" 10 72 in 18
  n102 = Add i32 (n101, n18) ! "sample.c" 10 74 in 18
  n103 = Mul i32 (n102, n102) ! "sample.c" 8 37 in 19
  n104 = Shr i64 (n100, n17) ! "sample.c" 10 92 in 18
  n105 = Conv i32 (n104) ! "sample.c" 10 92 in 18
  n106 = Add i32 (n105, n19) ! "sample.c" 10 94 in 18
  n107 = Mul i32 (n106, n106) ! "sample.c" 8 37 in 20
  n108 = Add i32 (n103, n107) ! "sample.c" 10 81 in 18
  n109 = Cmp b slt (n94, n108) ! "sample.c" 35 38 in 14
  n110 = Mux i32 (n109, n74, n73) ! "sample.c" 35 38 in 14
  n111 = Add i32 (n73, n16) ! "sample.c" 34 33 in 14
  n112 = Jmp X ! "sample.c" 34 5 in 14
n113: (n78) ! "sample.c" 34 5 in 14
  n114 = Call T (P, ..., i32, i32, i64, i32) -> i32 (n75, n11, n12, n30, n37, n52, n74) ! "sample.c" 44 5 in 10
  n115 = Proj M 0 (n114) ! "sample.c" 44 5 in 10
  n116 = Builtin T lifetime.end (n115, n20) ! "sample.c" 46 1 in 10
  n117 = Proj M 0 (n116) ! "sample.c" 46 1 in 10
  n118 = Return X (n117, n3) ! "sample.c" 45 5 in 10
n119: (n34) ! "sample.c" 13 11 in 11
  n120 = Mod T (n23, n30, n31) ! "sample.c" 15 21 in 11
  n121 = Proj i32 1 (n120) ! "sample.c" 15 21 in 11
  n122 = Jmp X ! "sample.c" 15 12 in 11
end: (n118)
  End (n23, n29, n36, n75, n50, n53, n72)
}

function @llvm.memcpy.p0.p0.i64(P, P, i64, b abi " immarg") no_unwind attributes " nocallback nofree willreturn memory(argmem: readwrite)"

function @printf(P, ...) -> i32 features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22"
