fir 1
target little P [i8 1, i16 2, i32 4, i64 8, i128 16, f80 16] []
type %0 = {i32, i32} named "%struct.point"
llvm [%0] header "source_filename = \22sample.c\22\0Atarget datalayout = \22e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\22\0Atarget triple = \22x86_64-pc-linux-gnu\22\0A" metadata "!0 = !{i32 1, !\22wchar_size\22, i32 4}\0A!1 = !{i32 8, !\22PIC Level\22, i32 2}\0A!2 = !{i32 7, !\22PIE Level\22, i32 2}\0A!3 = !{i32 7, !\22uwtable\22, i32 2}\0A!llvm.module.flags = !{!0, !1, !2, !3}\0A"
type %1 = [6 x i32]
constant @main.primes %1 = {2, 3, 5, 7, 11, 13} align 16 internal
type %2 = [4 x %0]
constant @__const.main.points %2 = {zero, {5, 9}, {-3, 4}, {8, -1}} align 16 private before " unnamed_addr"
type %3 = [14 x i8]
constant @.str %3 = "%u %d %ld %d\0A\00" align 1 private before " unnamed_addr"

function @gcd(i32, i32) -> i32 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" {
  slot s0 i32 align 4
  slot s1 i32 align 4
  slot s2 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Proj i32 1 (n2)
  n5 = Const i32 0
  n6 = Jmp X ! "sample.c" 15 12
n7: (n16) ! "sample.c" 13 11
  n8 = Mod T (n1, n13, n12) ! "sample.c" 15 21
  n9 = Proj i32 1 (n8) ! "sample.c" 15 21
  n10 = Jmp X ! "sample.c" 15 12
n11: (n6, n10) ! "sample.c" 15 12
  n12 = Phi i32 (n4, n9) ! "sample.c" 15 12
  n13 = Phi i32 (n3, n12) ! "sample.c" 15 12
  n14 = Cmp b eq (n12, n5) ! "sample.c" 13 11
  n15 = Cond T (n14) ! "sample.c" 13 11
  n16 = Proj X 0 (n15) ! "sample.c" 13 11
  n17 = Proj X 1 (n15) ! "sample.c" 13 11
n18: (n17) ! "sample.c" 14 9
  n19 = Return X (n1, n13) ! "sample.c" 16 1
end: (n19)
  End (n1, n11)
}

function @digit_sum(i32) -> i32 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" {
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
  n8 = Jmp X ! "sample.c" 20 5
n9: (n22) ! "sample.c" 22 5
  n10 = Mulh i32 (n17, n6) ! "sample.c" 21 18
  n11 = Shr i32 (n10, n7) ! "sample.c" 21 18
  n12 = Mul i32 (n11, n5) ! "sample.c" 21 18
  n13 = Sub i32 (n17, n12) ! "sample.c" 21 18
  n14 = Add i32 (n18, n13) ! "sample.c" 21 13
  n15 = Jmp X ! "sample.c" 20 5
n16: (n8, n15) ! "sample.c" 20 5
  n17 = Phi i32 (n3, n11) ! "sample.c" 20 12
  n18 = Phi i32 (n4, n14) ! "sample.c" 21 13
  n19 = Cmp b ne (n17, n4) ! "sample.c" 20 14
  n20 = Cond T (n19) ! "sample.c" 20 5
  n21 = Proj X 0 (n20) ! "sample.c" 20 5
  n22 = Proj X 1 (n20) ! "sample.c" 20 5
n23: (n21) ! "sample.c" 20 5
  n24 = Return X (n1, n18) ! "sample.c" 22 5
end: (n24)
  End (n16, n1)
}

function @llvm.lifetime.start.p0(P) no_unwind attributes " nocallback nofree nosync willreturn memory(argmem: readwrite)"

function @llvm.lifetime.end.p0(P) no_unwind attributes " nocallback nofree nosync willreturn memory(argmem: readwrite)"

function @weighted_sum(P, i32) -> i64 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" {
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
  n10 = Jmp X ! "sample.c" 27 10
n11: (n32) ! "sample.c" 29 5
  n12 = Conv i64 signed (n27) ! "sample.c" 28 16
  n13 = Shl i64 (n12, n9) ! "sample.c" 28 16
  n14 = Add P (n3, n13) ! "sample.c" 28 16
  n15 = Load T i32 align 4 (n25, n14) ! "sample.c" 28 16
  n16 = Proj M 0 (n15) ! "sample.c" 28 16
  n17 = Proj i32 1 (n15) ! "sample.c" 28 16
  n18 = Mul i32 (n17, n28) ! "sample.c" 28 26
  n19 = Conv i64 signed (n18) ! "sample.c" 28 16
  n20 = Add i64 (n26, n19) ! "sample.c" 28 13
  n21 = Add i32 (n27, n8) ! "sample.c" 27 33
  n22 = Add i32 (n28, n7) ! "sample.c" 28 31
  n23 = Jmp X ! "sample.c" 27 5
n24: (n10, n23) ! "sample.c" 27 10
  n25 = Phi M (n1, n16) ! "sample.c" 27 10
  n26 = Phi i64 (n5, n20) ! "sample.c" 28 13
  n27 = Phi i32 (n6, n21) ! "sample.c" 27 21
  n28 = Phi i32 (n6, n22) ! "sample.c" 28 31
  n29 = Cmp b slt (n27, n4) ! "sample.c" 27 23
  n30 = Cond T (n29) ! "sample.c" 27 5
  n31 = Proj X 0 (n30) ! "sample.c" 27 5
  n32 = Proj X 1 (n30) ! "sample.c" 27 5
n33: (n31) ! "sample.c" 27 5
  n34 = Return X (n25, n26) ! "sample.c" 29 5
end: (n34)
  End (n24, n25)
}

function @nearest(P, i32, i64) -> i32 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" {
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
  n10 = Shr i64 (n5, n8) ! "sample.c" 10 98
  n11 = Conv i32 (n10) ! "sample.c" 10 98
  n12 = Conv i32 (n5) ! "sample.c" 10 78
  n13 = Jmp X ! "sample.c" 34 10
n14: (n54) ! "sample.c" 37 5
  n15 = Conv i64 signed (n50) ! "sample.c" 35 23
  n16 = Shl i64 (n15, n9) ! "sample.c" 35 23
  n17 = Add P (n3, n16) ! "sample.c" 35 23
  n18 = Load T i64 align 4 (n48, n17) ! "sample.c" 35 13
  n19 = Proj M 0 (n18) ! "sample.c" 35 13
  n20 = Proj i64 1 (n18) ! "sample.c" 35 13
  n21 = Conv i64 signed (n49) ! "sample.c" 35 50
  n22 = Shl i64 (n21, n9) ! "sample.c" 35 50
  n23 = Add P (n3, n22) ! "sample.c" 35 50
  n24 = Load T i64 align 4 (n19, n23) ! "sample.c" 35 40
  n25 = Proj M 0 (n24) ! "sample.c" 35 40
  n26 = Proj i64 1 (n24) ! "sample.c" 35 40
  n27 = Conv i32 (n20) ! "sample.c" 10 72
  n28 = Sub i32 (n27, n12) ! "sample.c" 10 74
  n29 = Mul i32 (n28, n28) ! "sample.c" 8 37
  n30 = Shr i64 (n20, n8) ! "sample.c" 10 92
  n31 = Conv i32 (n30) ! "sample.c" 10 92
  n32 = Sub i32 (n31, n11) ! "sample.c" 10 94
  n33 = Mul i32 (n32, n32) ! "sample.c" 8 37
  n34 = Add i32 (n29, n33) ! "sample.c" 10 81
  n35 = Conv i32 (n26) ! "sample.c" 10 72
  n36 = Sub i32 (n35, n12) ! "sample.c" 10 74
  n37 = Mul i32 (n36, n36) ! "sample.c" 8 37
  n38 = Shr i64 (n26, n8) ! "sample.c" 10 92
  n39 = Conv i32 (n38) ! "sample.c" 10 92
  n40 = Sub i32 (n39, n11) ! "sample.c" 10 94
  n41 = Mul i32 (n40, n40) ! "sample.c" 8 37
  n42 = Add i32 (n37, n41) ! "sample.c" 10 81
  n43 = Cmp b slt (n34, n42) ! "sample.c" 35 38
  n44 = Mux i32 (n43, n49, n50) ! "sample.c" 35 38
  n45 = Add i32 (n50, n7) ! "sample.c" 34 33
  n46 = Jmp X ! "sample.c" 34 5
n47: (n13, n46) ! "sample.c" 34 10
  n48 = Phi M (n1, n25) ! "sample.c" 34 10
  n49 = Phi i32 (n6, n44) ! "sample.c" 35 57
  n50 = Phi i32 (n7, n45) ! "sample.c" 34 21
  n51 = Cmp b slt (n50, n4) ! "sample.c" 34 23
  n52 = Cond T (n51) ! "sample.c" 34 5
  n53 = Proj X 0 (n52) ! "sample.c" 34 5
  n54 = Proj X 1 (n52) ! "sample.c" 34 5
n55: (n53) ! "sample.c" 34 5
  n56 = Return X (n48, n49) ! "sample.c" 37 5
end: (n56)
  End (n47, n48)
}

function @main() -> i32 no_unwind features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " uwtable \22min-legal-vector-width\22=\220\22 \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22" before " dso_local" {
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
  n21 = CopyB M 32 align 16 (n1, n20, n4) ! "sample.c" 42 18
  n22 = Const i64 2
  n23 = Const i64 3
  n24 = Const i32 -858993459
  n25 = Const i32 3
  n26 = Jmp X ! "sample.c" 15 12
n27: (n36) ! "sample.c" 13 11
  n28 = Mod T (n21, n32, n33) ! "sample.c" 15 21
  n29 = Proj i32 1 (n28) ! "sample.c" 15 21
  n30 = Jmp X ! "sample.c" 15 12
n31: (n26, n30) ! "sample.c" 15 12
  n32 = Phi i32 (n5, n33) ! "sample.c" 15 12
  n33 = Phi i32 (n6, n29) ! "sample.c" 15 12
  n34 = Cmp b eq (n33, n3) ! "sample.c" 13 11
  n35 = Cond T (n34) ! "sample.c" 13 11
  n36 = Proj X 0 (n35) ! "sample.c" 13 11
  n37 = Proj X 1 (n35) ! "sample.c" 13 11
n38: (n51) ! "sample.c" 22 5
  n39 = Mulh i32 (n47, n24) ! "sample.c" 21 18
  n40 = Shr i32 (n39, n25) ! "sample.c" 21 18
  n41 = Mul i32 (n40, n13) ! "sample.c" 21 18
  n42 = Sub i32 (n47, n41) ! "sample.c" 21 18
  n43 = Add i32 (n46, n42) ! "sample.c" 21 13
  n44 = Jmp X ! "sample.c" 20 5
n45: (n37, n44) ! "sample.c" 20 5
  n46 = Phi i32 (n3, n43) ! "sample.c" 21 13
  n47 = Phi i32 (n7, n40) ! "sample.c" 20 12
  n48 = Cmp b ne (n47, n3) ! "sample.c" 20 14
  n49 = Cond T (n48) ! "sample.c" 20 5
  n50 = Proj X 0 (n49) ! "sample.c" 20 5
  n51 = Proj X 1 (n49) ! "sample.c" 20 5
n52: (n73) ! "sample.c" 29 5
  n53 = Conv i64 signed (n66) ! "sample.c" 28 16
  n54 = Shl i64 (n53, n22) ! "sample.c" 28 16
  n55 = Add P (n8, n54) ! "sample.c" 28 16
  n56 = Load T i32 align 4 (n68, n55) ! "sample.c" 28 16
  n57 = Proj M 0 (n56) ! "sample.c" 28 16
  n58 = Proj i32 1 (n56) ! "sample.c" 28 16
  n59 = Mul i32 (n58, n69) ! "sample.c" 28 26
  n60 = Conv i64 signed (n59) ! "sample.c" 28 16
  n61 = Add i64 (n67, n60) ! "sample.c" 28 13
  n62 = Add i32 (n66, n16) ! "sample.c" 27 33
  n63 = Add i32 (n69, n15) ! "sample.c" 28 31
  n64 = Jmp X ! "sample.c" 27 5
n65: (n50, n64) ! "sample.c" 27 10
  n66 = Phi i32 (n3, n62) ! "sample.c" 27 21
  n67 = Phi i64 (n14, n61) ! "sample.c" 28 13
  n68 = Phi M (n21, n57) ! "sample.c" 27 10
  n69 = Phi i32 (n3, n63) ! "sample.c" 28 31
  n70 = Cmp b slt (n66, n9) ! "sample.c" 27 23
  n71 = Cond T (n70) ! "sample.c" 27 5
  n72 = Proj X 0 (n71) ! "sample.c" 27 5
  n73 = Proj X 1 (n71) ! "sample.c" 27 5
n74: (n114) ! "sample.c" 37 5
  n75 = Conv i64 signed (n108) ! "sample.c" 35 23
  n76 = Shl i64 (n75, n23) ! "sample.c" 35 23
  n77 = Add P (n20, n76) ! "sample.c" 35 23
  n78 = Load T i64 align 4 (n110, n77) ! "sample.c" 35 13
  n79 = Proj M 0 (n78) ! "sample.c" 35 13
  n80 = Proj i64 1 (n78) ! "sample.c" 35 13
  n81 = Conv i64 signed (n109) ! "sample.c" 35 50
  n82 = Shl i64 (n81, n23) ! "sample.c" 35 50
  n83 = Add P (n20, n82) ! "sample.c" 35 50
  n84 = Load T i64 align 4 (n79, n83) ! "sample.c" 35 40
  n85 = Proj M 0 (n84) ! "sample.c" 35 40
  n86 = Proj i64 1 (n84) ! "sample.c" 35 40
  n87 = Conv i32 (n80) ! "sample.c" 10 72
  n88 = Add i32 (n87, n18) ! "sample.c" 10 74
  n89 = Mul i32 (n88, n88) ! "sample.c" 8 37
  n90 = Shr i64 (n80, n17) ! "sample.c" 10 92
  n91 = Conv i32 (n90) ! "sample.c" 10 92
  n92 = Add i32 (n91, n19) ! "sample.c" 10 94
  n93 = Mul i32 (n92, n92) ! "sample.c" 8 37
  n94 = Add i32 (n89, n93) ! "sample.c" 10 81
  n95 = Conv i32 (n86) ! "sample.c" 10 72
  n96 = Add i32 (n95, n18) ! "sample.c" 10 74
  n97 = Mul i32 (n96, n96) ! "sample.c" 8 37
  n98 = Shr i64 (n86, n17) ! "sample.c" 10 92
  n99 = Conv i32 (n98) ! "sample.c" 10 92
  n100 = Add i32 (n99, n19) ! "sample.c" 10 94
  n101 = Mul i32 (n100, n100) ! "sample.c" 8 37
  n102 = Add i32 (n97, n101) ! "sample.c" 10 81
  n103 = Cmp b slt (n94, n102) ! "sample.c" 35 38
  n104 = Mux i32 (n103, n109, n108) ! "sample.c" 35 38
  n105 = Add i32 (n108, n16) ! "sample.c" 34 33
  n106 = Jmp X ! "sample.c" 34 5
n107: (n72, n106) ! "sample.c" 34 10
  n108 = Phi i32 (n16, n105) ! "sample.c" 34 21
  n109 = Phi i32 (n3, n104) ! "sample.c" 35 57
  n110 = Phi M (n68, n85) ! "sample.c" 34 10
  n111 = Cmp b slt (n108, n10) ! "sample.c" 34 23
  n112 = Cond T (n111) ! "sample.c" 34 5
  n113 = Proj X 0 (n112) ! "sample.c" 34 5
  n114 = Proj X 1 (n112) ! "sample.c" 34 5
n115: (n113) ! "sample.c" 34 5
  n116 = Call T (P, ..., i32, i32, i64, i32) -> i32 (n110, n11, n12, n32, n46, n67, n109) ! "sample.c" 44 5
  n117 = Proj M 0 (n116) ! "sample.c" 44 5
  n118 = Return X (n117, n3) ! "sample.c" 45 5
end: (n118)
  End (n21, n31, n45, n110, n65, n68, n107)
}

function @llvm.memcpy.p0.p0.i64(P, P, i64, b) no_unwind attributes " nocallback nofree willreturn memory(argmem: readwrite)"

function @printf(P, ...) -> i32 features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22"
