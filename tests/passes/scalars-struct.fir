; struct s{int a,b;}; int f(int n){struct s x,y; x.a=n; x.b=2; y=x; return y.a+y.b;}
; passes: scalars
; makes: promote=5 split-access=1
fir 1
type %0 = {i32, i32} named "%struct.s"
llvm [%0]

function @f(i32) -> i32 {
  slot s0 i32 align 4
  slot s1 %0 align 4
  slot s2 %0 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Proj P 1 (Start)
  n5 = Member P slot s0 (n4)
  n6 = Member P slot s1 (n4)
  n7 = Member P slot s2 (n4)
  n8 = Store T i32 align 4 (n1, n5, n3)
  n9 = Proj M 0 (n8)
  n10 = Load T i32 align 4 (n9, n5)
  n11 = Proj M 0 (n10)
  n12 = Proj i32 1 (n10)
  n13 = Member P %0 field 0 (n6)
  n14 = Store T i32 align 4 (n11, n13, n12)
  n15 = Proj M 0 (n14)
  n16 = Member P %0 field 1 (n6)
  n17 = Const i32 2
  n18 = Store T i32 align 4 (n15, n16, n17)
  n19 = Proj M 0 (n18)
  n20 = CopyB M 8 align 4 (n19, n7, n6)
  n21 = Member P %0 field 0 (n7)
  n22 = Load T i32 align 4 (n20, n21)
  n23 = Proj M 0 (n22)
  n24 = Proj i32 1 (n22)
  n25 = Member P %0 field 1 (n7)
  n26 = Load T i32 align 4 (n23, n25)
  n27 = Proj M 0 (n26)
  n28 = Proj i32 1 (n26)
  n29 = Add i32 (n24, n28)
  n30 = Return X (n27, n29)
end: (n30)
}

function @llvm.memcpy.p0.p0.i64(P, P, i64, b)
