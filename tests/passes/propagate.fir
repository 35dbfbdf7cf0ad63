; passes: propagate
; makes: known-way=1
fir 1

function @f(i32) -> i32 {
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 5
  n5 = Cmp b lt (n3, n4)
  n6 = Const i32 7
  n7 = Const i32 2
  n8 = Const i32 1
  n9 = Cond T (n5)
  n10 = Proj X 0 (n9)
  n11 = Proj X 1 (n9)
n12: (n11)
  n13 = Cmp b slt (n3, n6)
  n14 = Cond T (n13)
  n15 = Proj X 0 (n14)
  n16 = Proj X 1 (n14)
n17: (n16)
  n18 = Return X (n1, n8)
n19: (n10, n15)
  n20 = Phi M (n1, n1)
  n21 = Return X (n20, n7)
end: (n21, n18)
}
