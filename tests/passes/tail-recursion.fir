; int f(int n){if(n<2) return n; return f(n-2);}
; passes: tail-recursion
; makes: tail-recursion-to-loop=1
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
  slot s1 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 2
  n5 = Cmp b slt (n3, n4)
  n6 = Address P @f
  n7 = Const i32 -2
  n8 = Cond T (n5)
  n9 = Proj X 0 (n8)
  n10 = Proj X 1 (n8)
n11: (n9)
  n12 = Add i32 (n3, n7)
  n13 = Call T (i32) -> i32 (n1, n6, n12)
  n14 = Proj M 0 (n13)
  n15 = Proj T 1 (n13)
  n16 = Proj i32 0 (n15)
  n17 = Jmp X
n18: (n17, n10)
  n19 = Phi M (n14, n1)
  n20 = Phi i32 (n16, n3)
  n21 = Return X (n19, n20)
end: (n21)
}
