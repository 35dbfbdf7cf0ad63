; passes: narrow
; makes: needless-mask=1 unsigned=1
fir 1

function @f(i32) -> i32 {
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 24
  n5 = Shr i32 (n3, n4)
  n6 = Const i32 255
  n7 = And i32 (n5, n6)
  n8 = Const i32 3
  n9 = Div T signed (n1, n7, n8)
  n10 = Proj i32 1 (n9)
  n11 = Return X (n1, n10)
end: (n11)
}
