; int g,h; int f(int n){if(n>0) g=n*n; else h=n*n; return g-h;}
; passes: gvn
; makes: hoist-equal=1
fir 1
variable @g i32 = 0 align 4
variable @h i32 = 0 align 4

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 0
  n5 = Cmp b sgt (n3, n4)
  n6 = Address P @h
  n7 = Address P @g
  n8 = Cond T (n5)
  n9 = Proj X 0 (n8)
  n10 = Proj X 1 (n8)
n11: (n9)
  n12 = Mul i32 (n3, n3)
  n13 = Store T i32 align 4 (n1, n6, n12)
  n14 = Proj M 0 (n13)
  n15 = Jmp X
n16: (n10)
  n17 = Mul i32 (n3, n3)
  n18 = Store T i32 align 4 (n1, n7, n17)
  n19 = Proj M 0 (n18)
  n20 = Jmp X
n21: (n15, n20)
  n22 = Phi M (n14, n19)
  n23 = Load T i32 align 4 (n22, n7)
  n24 = Proj M 0 (n23)
  n25 = Proj i32 1 (n23)
  n26 = Load T i32 align 4 (n24, n6)
  n27 = Proj M 0 (n26)
  n28 = Proj i32 1 (n26)
  n29 = Sub i32 (n25, n28)
  n30 = Return X (n27, n29)
end: (n30)
}
