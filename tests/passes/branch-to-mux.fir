; int f(int n){return n>=5?n-5:0;}
; passes: control-flow
; makes: branch-to-mux=1
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 5
  n5 = Cmp b sge (n3, n4)
  n6 = Const i32 0
  n7 = Const i32 -5
  n8 = Cond T (n5)
  n9 = Proj X 0 (n8)
  n10 = Proj X 1 (n8)
n11: (n9)
  n12 = Jmp X
n13: (n10)
  n14 = Add i32 (n3, n7)
  n15 = Jmp X
n16: (n12, n15)
  n17 = Phi i32 (n6, n14)
  n18 = Return X (n1, n17)
end: (n18)
}
