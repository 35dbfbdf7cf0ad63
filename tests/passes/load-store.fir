; int g; int f(int n){if(n>0) g=n; else g=7; return g;}
; passes: load-store
; makes: read-after-write=1
fir 1
variable @g i32 = 0 align 4

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 0
  n5 = Cmp b sgt (n3, n4)
  n6 = Const i32 7
  n7 = Address P @g
  n8 = Cond T (n5)
  n9 = Proj X 0 (n8)
  n10 = Proj X 1 (n8)
n11: (n9)
  n12 = Store T i32 align 4 (n1, n7, n6)
  n13 = Proj M 0 (n12)
  n14 = Jmp X
n15: (n10)
  n16 = Store T i32 align 4 (n1, n7, n3)
  n17 = Proj M 0 (n16)
  n18 = Jmp X
n19: (n14, n18)
  n20 = Phi M (n13, n17)
  n21 = Load T i32 align 4 (n20, n7)
  n22 = Proj M 0 (n21)
  n23 = Proj i32 1 (n21)
  n24 = Return X (n22, n23)
end: (n24)
}
