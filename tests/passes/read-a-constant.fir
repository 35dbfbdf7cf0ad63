; int h(int n){return n+1;} static struct{int k; int(*p)(int);} const t[2]={{1,0},{2,h}}; int f(int n){int i=1; return t[i].p(n);}
; passes: forward
; makes: read-a-constant=1 direct-call=1
fir 1
type %0 = {i32, P} named "%struct.anon"
llvm [%0]
type %1 = [4 x i8]
type %2 = {i32, %1, P}
type %3 = [2 x %2]
constant @t %3 = {{1, zero, 0}, {2, zero, @h}} align 16 internal

function @h(i32) -> i32 {
  slot s0 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Const i32 1
  n5 = Add i32 (n3, n4)
  n6 = Return X (n1, n5)
end: (n6)
}

function @f(i32) -> i32 {
  slot s0 i32 align 4
  slot s1 i32 align 4
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Address P @t
  n5 = Const i64 1
  n6 = Sel P %0 (n4, n5)
  n7 = Member P %0 field 1 (n6)
  n8 = Load T P align 8 (n1, n7)
  n9 = Proj M 0 (n8)
  n10 = Proj P 1 (n8)
  n11 = Call T (i32) -> i32 (n9, n10, n3)
  n12 = Proj M 0 (n11)
  n13 = Proj T 1 (n11)
  n14 = Proj i32 0 (n13)
  n15 = Return X (n12, n14)
end: (n15)
}
