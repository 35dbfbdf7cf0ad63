; int f(int n){return n+0;}
; passes: simplify,dead-nodes
; makes: add-zero=1
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 0
  n5 = Add i32 (n3, n4)
  n6 = Return X (n1, n5)
end: (n6)
}
