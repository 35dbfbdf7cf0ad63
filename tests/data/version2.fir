fir 2
llvm [] numbered_below 9 newer_flags
alias_type 0 = "C" []
alias_type 1 = "char" [0 at 0]
alias_type 2 = "float" [1 at 0]
alias_type 3 = "pair" [2 at 0, 2 at 4]

function @f(P promises [no_alias] dereferenceable 16 aligned 8, i32 within 0 to 8) -> P promises [non_null] must_progress {
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj P 0 (n2)
  n4 = Proj i32 1 (n2)
  n5 = Const i32 1
  n6 = Const i32 0
  n7 = Jmp X
n8: (n7, n23) must_progress unroll 2 hints ", !{!\22llvm.loop.vectorize.width\22, i32 4}"
  n9 = Phi M (n1, n18)
  n10 = Phi i32 (n6, n19)
  n11 = Conv i64 (n10) non_negative
  n12 = Sel P f32 (n3, n11) no_unsigned_wrap in_bounds
  n13 = Load T f32 align 4 (n9, n12) through 2
  n14 = Proj M 0 (n13)
  n15 = Proj f32 1 (n13)
  n16 = Mul f32 (n15, n15) no_signed_zeros reciprocal contract approximate reassociate
  n17 = Store T f32 align 4 (n14, n12, n16) through 2 in 3 at 4
  n18 = Proj M 0 (n17)
  n19 = Add i32 (n10, n5) no_signed_wrap no_unsigned_wrap
  n20 = Cmp b slt (n19, n4)
  n21 = Cond T (n20)
  n22 = Proj X 0 (n21) unlikely
  n23 = Proj X 1 (n21)
n24: (n22)
  n25 = Load T i8 align 1 (n18, n3) within 0 to 1
  n26 = Proj M 0 (n25)
  n27 = Proj i8 1 (n25)
  n28 = Switch T [1: 1] (n27)
  n29 = Proj X 0 (n28)
  n30 = Proj X 1 (n28) unlikely
n31: (n30)
  n32 = Return X (n26, n12)
n33: (n29)
  n34 = Load T P align 8 (n26, n3) promises [non_null] aligned 8
  n35 = Proj M 0 (n34)
  n36 = Proj P 1 (n34)
  n37 = Return X (n35, n36)
end: (n37, n32)
  End (n8, n9)
}
