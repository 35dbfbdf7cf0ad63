; int f(int n){return n/7+n*9;}
; passes: constant-operations
; makes: divide-by-multiplying=1 multiply-by-shifts=1
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 7
  n5 = Div T signed (n1, n3, n4)
  n6 = Proj i32 1 (n5)
  n7 = Const i32 9
  n8 = Mul i32 (n3, n7)
  n9 = Add i32 (n6, n8)
  n10 = Return X (n1, n9)
end: (n10)
}
