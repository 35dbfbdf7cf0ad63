; int f(int n){return 100/(n|1)+100%(n|1);}
; passes: divmod
; makes: fuse-divmod=1
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 1
  n5 = Or i32 (n3, n4)
  n6 = Const i32 100
  n7 = Div T signed (n1, n6, n5)
  n8 = Proj i32 1 (n7)
  n9 = Mod T signed (n1, n6, n5)
  n10 = Proj i32 1 (n9)
  n11 = Add i32 (n8, n10)
  n12 = Return X (n1, n11)
end: (n12)
}
