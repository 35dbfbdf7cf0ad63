; case: hoist-equal, unless the computation may trap, or costs next to nothing
define i32 @f(i32 %n) {
  switch i32 %n, label %other [i32 1, label %one  i32 6, label %six]
one:
  %a = <<mul|sdiv|add>> i32 60, %n
  ret i32 %a
six:
  %b = <<mul|sdiv|add>> i32 60, %n
  ret i32 %b
other:
  ret i32 0
}

; case: hoist-equal, unless an operand comes from the node that ends the block where the paths part
; runs: no
define i32 @f(i32 %n) {
  %r = callbr i32 asm "", "=r,r,!i"(i32 %n) to label %one [label %two]
one:
  %a = mul i32 <<%n|%r>>, %n
  ret i32 %a
two:
  %b = mul i32 <<%n|%r>>, %n
  ret i32 %b
}

; case: hoist-equal in a quick run, unless a factor is constant
; passes: gvn(quick=true)
define i32 @f(i32 %n) {
  switch i32 %n, label %other [i32 1, label %one  i32 6, label %six]
one:
  %a = mul i32 <<%n|60>>, %n
  ret i32 %a
six:
  %b = mul i32 <<%n|60>>, %n
  ret i32 %b
other:
  ret i32 0
}
