; int f(int n){for(int i=0;i<9;i++) n^=i*7; return n;}
; passes: strength-reduce
; makes: reduce-product=1 replace-test=1
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
  slot s1 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 0
  n5 = Const i32 9
  n6 = Const i32 7
  n7 = Const i32 1
  n8 = Jmp X
n9: (n20)
  n10 = Mul i32 (n16, n6)
  n11 = Eor i32 (n15, n10)
  n12 = Add i32 (n16, n7)
  n13 = Jmp X
n14: (n8, n13)
  n15 = Phi i32 (n3, n11)
  n16 = Phi i32 (n4, n12)
  n17 = Cmp b slt (n16, n5)
  n18 = Cond T (n17)
  n19 = Proj X 0 (n18)
  n20 = Proj X 1 (n18)
n21: (n19)
  n22 = Return X (n1, n15)
end: (n22)
  End (n14, n1)
}
