; int g; int f(int n){while(g<20) g+=n*n+1; return g;}
; passes: place
; makes: hoist=1
fir 1
variable @g i32 = 0 align 4

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Address P @g
  n5 = Const i32 20
  n6 = Const i32 1
  n7 = Jmp X
n8: (n26)
  n9 = Mul i32 (n3, n3)
  n10 = Add i32 (n9, n6)
  n11 = Load T i32 align 4 (n21, n4)
  n12 = Proj M 0 (n11)
  n13 = Proj i32 1 (n11)
  n14 = Add i32 (n13, n10)
  n15 = Store T i32 align 4 (n12, n4, n14)
  n16 = Proj M 0 (n15)
  n17 = Jmp X
n18: (n7, n17)
  n19 = Phi M (n1, n16)
  n20 = Load T i32 align 4 (n19, n4)
  n21 = Proj M 0 (n20)
  n22 = Proj i32 1 (n20)
  n23 = Cmp b slt (n22, n5)
  n24 = Cond T (n23)
  n25 = Proj X 0 (n24)
  n26 = Proj X 1 (n24)
n27: (n25)
  n28 = Load T i32 align 4 (n21, n4)
  n29 = Proj M 0 (n28)
  n30 = Proj i32 1 (n28)
  n31 = Return X (n29, n30)
end: (n31)
  End (n18, n19)
}
