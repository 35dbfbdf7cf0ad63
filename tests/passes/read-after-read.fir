; int g=4; int f(int n){int a=g; g=a; return a*n+g;}
; passes: forward
; makes: read-after-read=1 write-after-read=1
fir 1
variable @g i32 = 4 align 4

function @f(i32) -> i32 {
  slot s0 i32 align 4
  slot s1 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Address P @g
  n5 = Load T i32 align 4 (n1, n4)
  n6 = Proj M 0 (n5)
  n7 = Proj i32 1 (n5)
  n8 = Store T i32 align 4 (n6, n4, n7)
  n9 = Proj M 0 (n8)
  n10 = Mul i32 (n7, n3)
  n11 = Load T i32 align 4 (n9, n4)
  n12 = Proj M 0 (n11)
  n13 = Proj i32 1 (n11)
  n14 = Add i32 (n10, n13)
  n15 = Return X (n12, n14)
end: (n15)
}
