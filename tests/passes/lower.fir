; struct s{int a,b;} t[4]; int f(int n){return t[n&3].b;}
; passes: lower
; makes: lower-member=1 lower-sel=1
fir 1
type %0 = {i32, i32} named "%struct.s"
llvm [%0]
type %1 = [4 x %0]
variable @t %1 = zero align 16

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 3
  n5 = And i32 (n3, n4)
  n6 = Conv i64 signed (n5)
  n7 = Address P @t
  n8 = Sel P %0 (n7, n6)
  n9 = Member P %0 field 1 (n8)
  n10 = Load T i32 align 4 (n1, n9)
  n11 = Proj M 0 (n10)
  n12 = Proj i32 1 (n10)
  n13 = Return X (n11, n12)
end: (n13)
}
