; int abs(int); static int h(int n){return n*n;} int f(int n){return abs(h(n));}
; passes: inline,unused-functions
; makes: inline-call=1 remove-unused=1
fir 1

function @f(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Address P @h
  n5 = Call T (i32) -> i32 (n1, n4, n3)
  n6 = Proj M 0 (n5)
  n7 = Proj T 1 (n5)
  n8 = Proj i32 0 (n7)
  n9 = Address P @abs
  n10 = Call T (i32) -> i32 (n6, n9, n8)
  n11 = Proj M 0 (n10)
  n12 = Proj T 1 (n10)
  n13 = Proj i32 0 (n12)
  n14 = Return X (n11, n13)
end: (n14)
}

function @abs(i32) -> i32

function @h(i32) -> i32 internal {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Mul i32 (n3, n3)
  n5 = Return X (n1, n4)
end: (n5)
}
