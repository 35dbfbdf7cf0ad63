; int f(int n){int r=1; if(n>0) r=n; return r;}
; passes: scalars
; makes: promote=2
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
  slot s1 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Proj P 1 (Start)
  n5 = Member P slot s0 (n4)
  n6 = Member P slot s1 (n4)
  n7 = Store T i32 align 4 (n1, n5, n3)
  n8 = Proj M 0 (n7)
  n9 = Const i32 1
  n10 = Store T i32 align 4 (n8, n6, n9)
  n11 = Proj M 0 (n10)
  n12 = Load T i32 align 4 (n11, n5)
  n13 = Proj M 0 (n12)
  n14 = Proj i32 1 (n12)
  n15 = Const i32 0
  n16 = Cmp b sgt (n14, n15)
  n17 = Cond T (n16)
  n18 = Proj X 0 (n17)
  n19 = Proj X 1 (n17)
n20: (n19)
  n21 = Load T i32 align 4 (n13, n5)
  n22 = Proj M 0 (n21)
  n23 = Proj i32 1 (n21)
  n24 = Store T i32 align 4 (n22, n6, n23)
  n25 = Proj M 0 (n24)
  n26 = Jmp X
n27: (n18, n26)
  n28 = Phi M (n13, n25)
  n29 = Load T i32 align 4 (n28, n6)
  n30 = Proj M 0 (n29)
  n31 = Proj i32 1 (n29)
  n32 = Return X (n30, n31)
end: (n32)
}
