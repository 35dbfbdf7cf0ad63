; int f(int n){int k=1; if(k) n+=2; else n*=3; return n;}
; passes: control-flow
; makes: constant-branch=1 unreachable-code=1 phi-of-one-value=2 join-blocks=2
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
  slot s1 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 1
  n5 = Const i32 0
  n6 = Cmp b ne (n4, n5)
  n7 = Const i32 3
  n8 = Const i32 2
  n9 = Cond T (n6)
  n10 = Proj X 0 (n9)
  n11 = Proj X 1 (n9)
n12: (n10)
  n13 = Mul i32 (n3, n7)
  n14 = Jmp X
n15: (n11)
  n16 = Add i32 (n3, n8)
  n17 = Jmp X
n18: (n14, n17)
  n19 = Phi M (n1, n1)
  n20 = Phi i32 (n13, n16)
  n21 = Return X (n19, n20)
end: (n21)
}
