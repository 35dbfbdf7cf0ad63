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
n7: (n6, n19) ! "sample.c" 15 12
  n8 = Phi i32 (n4, n18) ! "sample.c" 15 12
  n9 = Phi i32 (n3, n8) ! "sample.c" 15 12
  n10 = Cmp b eq (n8, n5) ! "sample.c" 13 11
  n11 = Cond T (n10) ! "sample.c" 13 11
  n12 = Proj X 0 (n11) ! "sample.c" 13 11
  n13 = Proj X 1 (n11) ! "sample.c" 13 11
n14: (n13) ! "sample.c" 14 9
  n15 = Return X (n1, n9) ! "sample.c" 16 1
n16: (n12) ! "sample.c" 13 11
  n17 = Mod T (n1, n9, n8) ! "sample.c" 15 21
  n18 = Proj i32 1 (n17) ! "sample.c" 15 21
  n19 = Jmp X ! "sample.c" 15 12
end: (n15)
  End (n1, n7)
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
n9: (n8, n22) ! "sample.c" 20 5
  n10 = Phi i32 (n3, n18) ! "sample.c" 20 12
  n11 = Phi i32 (n4, n21) ! "sample.c" 22 12
  n12 = Cmp b ne (n10, n4) ! "sample.c" 20 14
  n13 = Cond T (n12) ! "sample.c" 20 5
  n14 = Proj X 0 (n13) ! "sample.c" 20 5
  n15 = Proj X 1 (n13) ! "sample.c" 20 5
n16: (n15) ! "sample.c" 22 5
  n17 = Mulh i32 (n10, n6) ! "sample.c" 21 18
  n18 = Shr i32 (n17, n7) ! "sample.c" 21 18
  n19 = Mul i32 (n18, n5) ! "sample.c" 21 18
  n20 = Sub i32 (n10, n19) ! "sample.c" 21 18
  n21 = Add i32 (n11, n20) ! "sample.c" 21 13
  n22 = Jmp X ! "sample.c" 20 5
n23: (n14) ! "sample.c" 20 5
  n24 = Return X (n1, n11) ! "sample.c" 22 5
end: (n24)
  End (n9, n1)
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
n11: (n10, n32) ! "sample.c" 27 10
  n12 = Phi M (n1, n25) ! "sample.c" 27 10
  n13 = Phi i64 (n5, n30) ! "sample.c" 29 12
  n14 = Phi i32 (n6, n31) ! "sample.c" 27 21
  n15 = Phi i32 (n6, n27) ! "sample.c" 28 31
  n16 = Cmp b slt (n14, n4) ! "sample.c" 27 23
  n17 = Cond T (n16) ! "sample.c" 27 5
  n18 = Proj X 0 (n17) ! "sample.c" 27 5
  n19 = Proj X 1 (n17) ! "sample.c" 27 5
n20: (n19) ! "sample.c" 29 5
  n21 = Conv i64 signed (n14) ! "sample.c" 28 16
  n22 = Shl i64 (n21, n9) ! "sample.c" 28 16
  n23 = Add P (n3, n22) ! "sample.c" 28 16
  n24 = Load T i32 align 4 (n12, n23) ! "sample.c" 28 16
  n25 = Proj M 0 (n24) ! "sample.c" 28 16
  n26 = Proj i32 1 (n24) ! "sample.c" 28 16
  n27 = Add i32 (n15, n7) ! "sample.c" 28 31
  n28 = Mul i32 (n26, n15) ! "sample.c" 28 26
  n29 = Conv i64 signed (n28) ! "sample.c" 28 16
  n30 = Add i64 (n13, n29) ! "sample.c" 28 13
  n31 = Add i32 (n14, n8) ! "sample.c" 27 33
  n32 = Jmp X ! "sample.c" 27 5
n33: (n18) ! "sample.c" 27 5
  n34 = Return X (n12, n13) ! "sample.c" 29 5
end: (n34)
  End (n11, n12)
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
n14: (n13, n54) ! "sample.c" 34 10
  n15 = Phi M (n1, n41) ! "sample.c" 34 10
  n16 = Phi i32 (n6, n52) ! "sample.c" 37 12
  n17 = Phi i32 (n7, n53) ! "sample.c" 34 21
  n18 = Cmp b slt (n17, n4) ! "sample.c" 34 23
  n19 = Cond T (n18) ! "sample.c" 34 5
  n20 = Proj X 0 (n19) ! "sample.c" 34 5
  n21 = Proj X 1 (n19) ! "sample.c" 34 5
n22: (n21) ! "sample.c" 37 5
  n23 = Conv i64 signed (n17) ! "sample.c" 35 23
  n24 = Shl i64 (n23, n9) ! "sample.c" 35 23
  n25 = Add P (n3, n24) ! "sample.c" 35 23
  n26 = Load T i64 align 4 (n15, n25) ! "sample.c" 35 13
  n27 = Proj M 0 (n26) ! "sample.c" 35 13
  n28 = Proj i64 1 (n26) ! "sample.c" 35 13
  n29 = Conv i32 (n28) ! "sample.c" 10 72
  n30 = Sub i32 (n29, n12) ! "sample.c" 10 74
  n31 = Mul i32 (n30, n30) ! "sample.c" 8 37
  n32 = Shr i64 (n28, n8) ! "sample.c" 10 92
  n33 = Conv i32 (n32) ! "sample.c" 10 92
  n34 = Sub i32 (n33, n11) ! "sample.c" 10 94
  n35 = Mul i32 (n34, n34) ! "sample.c" 8 37
  n36 = Add i32 (n31, n35) ! "sample.c" 10 81
  n37 = Conv i64 signed (n16) ! "sample.c" 35 50
  n38 = Shl i64 (n37, n9) ! "sample.c" 35 50
  n39 = Add P (n3, n38) ! "sample.c" 35 50
  n40 = Load T i64 align 4 (n27, n39) ! "sample.c" 35 40
  n41 = Proj M 0 (n40) ! "sample.c" 35 40
  n42 = Proj i64 1 (n40) ! "sample.c" 35 40
  n43 = Conv i32 (n42) ! "sample.c" 10 72
  n44 = Sub i32 (n43, n12) ! "sample.c" 10 74
  n45 = Mul i32 (n44, n44) ! "sample.c" 8 37
  n46 = Shr i64 (n42, n8) ! "sample.c" 10 92
  n47 = Conv i32 (n46) ! "sample.c" 10 92
  n48 = Sub i32 (n47, n11) ! "sample.c" 10 94
  n49 = Mul i32 (n48, n48) ! "sample.c" 8 37
  n50 = Add i32 (n45, n49) ! "sample.c" 10 81
  n51 = Cmp b slt (n36, n50) ! "sample.c" 35 38
  n52 = Mux i32 (n51, n16, n17) ! "sample.c" 35 38
  n53 = Add i32 (n17, n7) ! "sample.c" 34 33
  n54 = Jmp X ! "sample.c" 34 5
n55: (n20) ! "sample.c" 34 5
  n56 = Return X (n15, n16) ! "sample.c" 37 5
end: (n56)
  End (n14, n15)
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
n27: (n26, n118) ! "sample.c" 15 12
  n28 = Phi i32 (n5, n29) ! "sample.c" 15 12
  n29 = Phi i32 (n6, n117) ! "sample.c" 15 12
  n30 = Cmp b eq (n29, n3) ! "sample.c" 13 11
  n31 = Cond T (n30) ! "sample.c" 13 11
  n32 = Proj X 0 (n31) ! "sample.c" 13 11
  n33 = Proj X 1 (n31) ! "sample.c" 13 11
n34: (n33, n47) ! "sample.c" 20 5
  n35 = Phi i32 (n3, n46) ! "sample.c" 22 12
  n36 = Phi i32 (n7, n43) ! "sample.c" 20 12
  n37 = Cmp b ne (n36, n3) ! "sample.c" 20 14
  n38 = Cond T (n37) ! "sample.c" 20 5
  n39 = Proj X 0 (n38) ! "sample.c" 20 5
  n40 = Proj X 1 (n38) ! "sample.c" 20 5
n41: (n40) ! "sample.c" 22 5
  n42 = Mulh i32 (n36, n24) ! "sample.c" 21 18
  n43 = Shr i32 (n42, n25) ! "sample.c" 21 18
  n44 = Mul i32 (n43, n13) ! "sample.c" 21 18
  n45 = Sub i32 (n36, n44) ! "sample.c" 21 18
  n46 = Add i32 (n35, n45) ! "sample.c" 21 13
  n47 = Jmp X ! "sample.c" 20 5
n48: (n39, n69) ! "sample.c" 27 10
  n49 = Phi i32 (n3, n68) ! "sample.c" 27 21
  n50 = Phi i64 (n14, n67) ! "sample.c" 29 12
  n51 = Phi M (n21, n62) ! "sample.c" 27 10
  n52 = Phi i32 (n3, n64) ! "sample.c" 28 31
  n53 = Cmp b slt (n49, n9) ! "sample.c" 27 23
  n54 = Cond T (n53) ! "sample.c" 27 5
  n55 = Proj X 0 (n54) ! "sample.c" 27 5
  n56 = Proj X 1 (n54) ! "sample.c" 27 5
n57: (n56) ! "sample.c" 29 5
  n58 = Conv i64 signed (n49) ! "sample.c" 28 16
  n59 = Shl i64 (n58, n22) ! "sample.c" 28 16
  n60 = Add P (n8, n59) ! "sample.c" 28 16
  n61 = Load T i32 align 4 (n51, n60) ! "sample.c" 28 16
  n62 = Proj M 0 (n61) ! "sample.c" 28 16
  n63 = Proj i32 1 (n61) ! "sample.c" 28 16
  n64 = Add i32 (n52, n15) ! "sample.c" 28 31
  n65 = Mul i32 (n63, n52) ! "sample.c" 28 26
  n66 = Conv i64 signed (n65) ! "sample.c" 28 16
  n67 = Add i64 (n50, n66) ! "sample.c" 28 13
  n68 = Add i32 (n49, n16) ! "sample.c" 27 33
  n69 = Jmp X ! "sample.c" 27 5
n70: (n55, n110) ! "sample.c" 34 10
  n71 = Phi i32 (n16, n109) ! "sample.c" 34 21
  n72 = Phi i32 (n3, n108) ! "sample.c" 37 12
  n73 = Phi M (n51, n97) ! "sample.c" 34 10
  n74 = Cmp b slt (n71, n10) ! "sample.c" 34 23
  n75 = Cond T (n74) ! "sample.c" 34 5
  n76 = Proj X 0 (n75) ! "sample.c" 34 5
  n77 = Proj X 1 (n75) ! "sample.c" 34 5
n78: (n77) ! "sample.c" 37 5
  n79 = Conv i64 signed (n71) ! "sample.c" 35 23
  n80 = Shl i64 (n79, n23) ! "sample.c" 35 23
  n81 = Add P (n20, n80) ! "sample.c" 35 23
  n82 = Load T i64 align 4 (n73, n81) ! "sample.c" 35 13
  n83 = Proj M 0 (n82) ! "sample.c" 35 13
  n84 = Proj i64 1 (n82) ! "sample.c" 35 13
  n85 = Conv i32 (n84) ! "sample.c" 10 72
  n86 = Add i32 (n85, n18) ! "sample.c" 10 74
  n87 = Mul i32 (n86, n86) ! "sample.c" 8 37
  n88 = Shr i64 (n84, n17) ! "sample.c" 10 92
  n89 = Conv i32 (n88) ! "sample.c" 10 92
  n90 = Add i32 (n89, n19) ! "sample.c" 10 94
  n91 = Mul i32 (n90, n90) ! "sample.c" 8 37
  n92 = Add i32 (n87, n91) ! "sample.c" 10 81
  n93 = Conv i64 signed (n72) ! "sample.c" 35 50
  n94 = Shl i64 (n93, n23) ! "sample.c" 35 50
  n95 = Add P (n20, n94) ! "sample.c" 35 50
  n96 = Load T i64 align 4 (n83, n95) ! "sample.c" 35 40
  n97 = Proj M 0 (n96) ! "sample.c" 35 40
  n98 = Proj i64 1 (n96) ! "sample.c" 35 40
  n99 = Conv i32 (n98) ! "sample.c" 10 72
  n100 = Add i32 (n99, n18) ! "sample.c" 10 74
  n101 = Mul i32 (n100, n100) ! "sample.c" 8 37
  n102 = Shr i64 (n98, n17) ! "sample.c" 10 92
  n103 = Conv i32 (n102) ! "sample.c" 10 92
  n104 = Add i32 (n103, n19) ! "sample.c" 10 94
  n105 = Mul i32 (n104, n104) ! "sample.c" 8 37
  n106 = Add i32 (n101, n105) ! "sample.c" 10 81
  n107 = Cmp b slt (n92, n106) ! "sample.c" 35 38
  n108 = Mux i32 (n107, n72, n71) ! "sample.c" 35 38
  n109 = Add i32 (n71, n16) ! "sample.c" 34 33
  n110 = Jmp X ! "sample.c" 34 5
n111: (n76) ! "sample.c" 34 5
  n112 = Call T (P, ..., i32, i32, i64, i32) -> i32 (n73, n11, n12, n28, n35, n50, n72) ! "sample.c" 44 5
  n113 = Proj M 0 (n112) ! "sample.c" 44 5
  n114 = Return X (n113, n3) ! "sample.c" 45 5
n115: (n32) ! "sample.c" 13 11
  n116 = Mod T (n21, n28, n29) ! "sample.c" 15 21
  n117 = Proj i32 1 (n116) ! "sample.c" 15 21
  n118 = Jmp X ! "sample.c" 15 12
end: (n114)
  End (n21, n27, n34, n73, n48, n51, n70)
}

function @llvm.memcpy.p0.p0.i64(P, P, i64, b) no_unwind attributes " nocallback nofree willreturn memory(argmem: readwrite)"

function @printf(P, ...) -> i32 features " \22target-cpu\22=\22x86-64\22 \22target-features\22=\22+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87\22" attributes " \22no-trapping-math\22=\22true\22 \22stack-protector-buffer-size\22=\228\22 \22tune-cpu\22=\22generic\22"
