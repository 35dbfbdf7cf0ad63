; int g; int f(int n){while(n>0&&g<5){g++;n--;} return n+g;}
; passes: control-flow
; makes: thread-jump=1
fir 1
variable @g i32 = 0 align 4

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 0
  n5 = Address P @g
  n6 = Const i32 5
  n7 = Const b 0
  n8 = Const i32 1
  n9 = Const i32 -1
  n10 = Jmp X
n11: (n38)
  n12 = Load T i32 align 4 (n34, n5)
  n13 = Proj M 0 (n12)
  n14 = Proj i32 1 (n12)
  n15 = Add i32 (n14, n8)
  n16 = Store T i32 align 4 (n13, n5, n15)
  n17 = Proj M 0 (n16)
  n18 = Add i32 (n22, n9)
  n19 = Jmp X
n20: (n10, n19)
  n21 = Phi M (n1, n17)
  n22 = Phi i32 (n3, n18)
  n23 = Cmp b sgt (n22, n4)
  n24 = Cond T (n23)
  n25 = Proj X 0 (n24)
  n26 = Proj X 1 (n24)
n27: (n26)
  n28 = Load T i32 align 4 (n21, n5)
  n29 = Proj M 0 (n28)
  n30 = Proj i32 1 (n28)
  n31 = Cmp b slt (n30, n6)
  n32 = Jmp X
n33: (n25, n32)
  n34 = Phi M (n21, n29)
  n35 = Phi b (n7, n31)
  n36 = Cond T (n35)
  n37 = Proj X 0 (n36)
  n38 = Proj X 1 (n36)
n39: (n37)
  n40 = Load T i32 align 4 (n34, n5)
  n41 = Proj M 0 (n40)
  n42 = Proj i32 1 (n40)
  n43 = Add i32 (n22, n42)
  n44 = Return X (n41, n43)
end: (n44)
  End (n20, n21)
}
