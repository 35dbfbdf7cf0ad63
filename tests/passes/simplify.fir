; int f(int n){int a=2,b=3; return (n^a*b)*1*(n^6);}
; passes: simplify
; makes: fold=1 cse=1 mul-one=1
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
  slot s1 i32 align 4
  slot s2 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 2
  n5 = Const i32 3
  n6 = Mul i32 (n4, n5)
  n7 = Eor i32 (n3, n6)
  n8 = Const i32 1
  n9 = Mul i32 (n7, n8)
  n10 = Const i32 6
  n11 = Eor i32 (n3, n10)
  n12 = Mul i32 (n9, n11)
  n13 = Return X (n1, n12)
end: (n13)
}
