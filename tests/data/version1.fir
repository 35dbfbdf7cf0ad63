fir 1
type %0 = <2 x i32>
type %1 = {i8, %0} packed named "%pair"
llvm [%1] header "$group = comdat any\0A"
constant @__unnamed_0 %1 = {1, {2, 3}} align 2 private after ", section \22odd\22"
variable @distance i64 = foreign "sub (i64 ptrtoint (ptr ` to i64), i64 ptrtoint (ptr ` to i64))" (@__unnamed_0, @cell) after ", comdat($group)" comdat "group"
variable @cell f80 = 0x3fff8000000000000000 before " thread_local"
alias @other of @distance weak
type %2 = {i32, b}

function @llvm.sadd.with.overflow.i32(i32, i32) -> %2

function @llvm.sqrt.f64(f64) -> f64 no_unwind read_only attributes " speculatable memory(none)"

function @take(P by_value size 9 align 4 abi " byval(%pair) align 4", i8 abi " zeroext")
type %3 = foreign size 32 align 16 named "i256"

function @f(i32 abi " signext", P, %0, %3) -> i32 no_unwind convention " fastcc" features " \22target-cpu\22=\22x86-64\22" {
start:
  n1 = Proj M 0 (Start)
  n2 = Proj T 2 (Start)
  n3 = Proj i32 0 (n2)
  n4 = Proj P 1 (n2)
  n5 = Proj %0 2 (n2)
  n6 = Proj %3 3 (n2)
  n7 = Opaque %0 constant "<i32 1, i32 poison>"
  n8 = Opaque %0 pure "add nsw <2 x i32> `, `" (n5, n7)
  n9 = Const i32 0
  n10 = Opaque i32 pure "extractelement <2 x i32> `, i32 `" (n8, n9)
  n11 = Opaque T any "atomicrmw add ptr `, i32 ` seq_cst, align 4" (n1, n4, n10)
  n12 = Proj M 0 (n11)
  n13 = Proj i32 1 (n11)
  n14 = NoMem M
  n15 = Builtin T sadd.with.overflow (n14, n13, n3)
  n16 = Proj i32 1 (n15)
  n17 = Proj b 2 (n15)
  n18 = Const %2 0
  n19 = Insert %2 0 (n18, n16)
  n20 = Insert %2 1 (n19, n17)
  n21 = Extract b 1 (n20)
  n22 = Opaque i32 pure "trunc i256 ` to i32" (n6)
  n23 = Shl i32 (n22, n3)
  n24 = Address P @llvm.sqrt.f64
  n25 = Const f64 2.0
  n26 = Opaque f64 pure "call fast double `(double `)" (n24, n25)
  n27 = Conv i32 signed (n26)
  n28 = Address P @take
  n29 = Address P @__unnamed_0
  n30 = Const i8 1
  n31 = Call T (P by_value size 9 align 4 abi " byval(%pair) align 4", i8 abi " zeroext") (n12, n28, n29, n30)
  n32 = Proj M 0 (n31)
  n33 = Opaque T any "call i32 asm \22mov $1, $0 # \5C60 \5C5E ;\22, \22=r,r\22(i32 `)" (n32, n27)
  n34 = Proj M 0 (n33)
  n35 = Proj i32 1 (n33)
  n36 = Const i32 7
  n37 = Switch T [1: 0, 2: 1] (n35)
  n38 = Proj X 0 (n37)
  n39 = Proj X 1 (n37)
n40: (n39)
  n41 = Jmp X
n42: (n38, n41)
  n43 = Phi M (n34, n34)
  n44 = Phi i32 (n23, n36)
  n45 = Mux i32 (n21, n9, n44)
  n46 = Return X (n43, n45)
end: (n46)
}
