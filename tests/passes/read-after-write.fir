; int g; int f(int n){g=1; g=n; return g;}
; passes: forward
; makes: read-after-write=1 write-after-write=1
fir 1
variable @g i32 = 0 align 4

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 1
  n5 = Address P @g
  n6 = Store T i32 align 4 (n1, n5, n4)
  n7 = Proj M 0 (n6)
  n8 = Store T i32 align 4 (n7, n5, n3)
  n9 = Proj M 0 (n8)
  n10 = Load T i32 align 4 (n9, n5)
  n11 = Proj M 0 (n10)
  n12 = Proj i32 1 (n10)
  n13 = Return X (n11, n12)
end: (n13)
}
