; int f(int n){return (n+1)+(n*n+2);}
; passes: reassociate
; makes: regroup=1
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 1
  n5 = Add i32 (n3, n4)
  n6 = Mul i32 (n3, n3)
  n7 = Const i32 2
  n8 = Add i32 (n6, n7)
  n9 = Add i32 (n5, n8)
  n10 = Return X (n1, n9)
end: (n10)
}
