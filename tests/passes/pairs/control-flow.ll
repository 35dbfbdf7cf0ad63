@g = global i32 3

; case: constant-branch, unless the selector is unknown
define i32 @f(i32 %n) {
  %c = icmp slt i32 <<1|%n>>, 2
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; case: constant-branch on a denormal, unless the function flushes those or has strict floats
define i32 @f(i32 %n) <<|"denormal-fp-math"="preserve-sign,preserve-sign"|strictfp>> {
  %c = fcmp oeq double 0x0000000000000001, 0.0
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; case: constant-branch under one on the same selector, unless both ways of that lead there
define i32 @f(i32 %n) {
  %c = icmp slt i32 %n, 2
  br i1 %c, label %again, label %other
other:
  store i32 %n, ptr @g
  br label <<%no|%again>>
again:
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; case: unreachable-code, unless every block can run
define i32 @f(i32 %n) {
  %c = icmp slt i32 %n, 2
  br i1 <<true|%c>>, label %yes, label %join
yes:
  store i32 %n, ptr @g
  br i1 <<false|%c>>, label %dead, label %join
dead:
  store i32 0, ptr @g
  br label %join
join:
  %v = load i32, ptr @g
  ret i32 %v
}

; case: useless-branch, unless a way has an effect, or gives another value
define i32 @f(i32 %n) {
entry:
  %c = icmp slt i32 %n, 2
  br i1 %c, label %arm, label %join
arm:
  <<|store i32 %n, ptr @g|>>
  br label %join
join:
  %v = phi i32 [%n, %entry], [<<%n|%n|7>>, %arm]
  ret i32 %v
}

; case: branch-to-mux, unless the way may trap, or computes too much
define i32 @f(i32 %n) {
entry:
  %c = icmp ne i32 %n, 0
  br i1 %c, label %arm, label %join
arm:
  <<%w = sub i32 100, %n|%w = sdiv i32 100, %n|%a = mul i32 %n, %n  %b = mul i32 %a, %a  %w = mul i32 %b, %b>>
  br label %join
join:
  %v = phi i32 [0, %entry], [%w, %arm]
  ret i32 %v
}

; case: thread-jump, through a Store and a Phi that is used after a join, unless too much must be copied
define i32 @f(i32 %n) {
entry:
  %c = icmp slt i32 %n, 2
  br i1 %c, label %arm, label %test
arm:
  %old = load i32, ptr @g
  br label %test
test:
  %k = phi i32 [0, %entry], [%old, %arm]
  store i32 %n, ptr @g
  <<|%a = mul i32 %n, %n  %b = mul i32 %a, %a  %d = mul i32 %b, %b  %e = mul i32 %d, %d  %h = mul i32 %e, %e  store i32 %h, ptr @g>>
  %zero = icmp eq i32 %k, 0
  br i1 %zero, label %yes, label %no
yes:
  store i32 1, ptr @g
  br label %join
no:
  store i32 %k, ptr @g
  br label %join
join:
  %v = load i32, ptr @g
  %r = add i32 %v, %k
  ret i32 %r
}

; case: thread-jump, unless that would enter a loop beside its header
define i32 @f(i32 %n) {
entry:
  %c = icmp slt i32 %n, 2
  br i1 %c, label %test, label <<%body|%done>>
test:
  %go = phi i1 [true, %entry], [%more, %body]
  br i1 %go, label <<%yes|%body>>, label %done
body:
  %v = load i32, ptr @g
  %w = add i32 %v, 1
  store i32 %w, ptr @g
  %more = icmp slt i32 %w, 9
  br label %test
<<yes: ret i32 1|>>
done:
  ret i32 2
}

; case: join-blocks, unless the address of the second is taken
; runs: no
@label = global ptr <<null|blockaddress(@f, %second)>>
define i32 @f(i32 %n) {
  store i32 %n, ptr @g
  br label %second
second:
  ret i32 %n
}

; case: skip-block, unless the block does something, or the edge into it cannot be led elsewhere
; runs: no
declare void @work()
declare i32 @personality(...)
define i32 @f(i32 %n) personality ptr @personality {
  %c = icmp slt i32 %n, 2
  br i1 %c, label %first, label %join
first:
  call void @work()
  %d = icmp eq i32 %n, 0
  <<br i1 %d, label %empty, label %out|br i1 %d, label %empty, label %out|invoke void @work() to label %empty unwind label %pad>>
empty:
  <<|call void @work()|>>
  br label %join
join:
  ret i32 %n
<<out: ret i32 0|out: ret i32 0|pad: %e = landingpad {ptr, i32} cleanup  resume {ptr, i32} %e>>
}

; case: phi-cycle, unless a second value enters it
define i32 @f(i32 %n) {
entry:
  br label %outer
outer:
  %a = phi i32 [%n, %entry], [%b, %latch]
  br label %inner
inner:
  %b = phi i32 [%a, %outer], [<<%n|%w>>, %inner], [%b, %latch]
  %v = load i32, ptr @g
  %w = add i32 %v, 1
  store i32 %w, ptr @g
  %odd = trunc i32 %w to i1
  br i1 %odd, label %inner, label %latch
latch:
  switch i32 %w, label %done [i32 4, label %outer  i32 6, label %inner]
done:
  ret i32 %b
}

; case: release-keep-alive, unless the loop is still there
; passes: control-flow,control-flow
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %v = load i32, ptr @g
  %w = add i32 %v, 1
  store i32 %w, ptr @g
  %more = icmp slt i32 %w, 9
  br i1 <<false|%more>>, label %loop, label %done
done:
  ret i32 %w
}

; case: thread-jump on what an earlier test implies, unless it implies nothing
define i32 @f(i32 %n) {
entry:
  %c = icmp <<slt|ne>> i32 %n, <<2|2>>
  br i1 %c, label %arm, label %<<test|no>>
arm:
  store i32 %n, ptr @g
  br i1 %c, label %test, label %test
test:
  %d = icmp slt i32 %n, 7
  br i1 %d, label %yes, label %no
yes:
  store i32 1, ptr @g
  ret i32 1
no:
  ret i32 2
}

; case: unfold-choice, unless a choice does not decide the branch
define i32 @f(i32 %n) {
entry:
  %c = icmp slt i32 %n, 2
  br i1 %c, label %arm, label %test
arm:
  %old = load i32, ptr @g
  %d = icmp slt i32 %old, %n
  %choice = select i1 %d, i32 0, i32 <<4|%old>>
  br label %test
test:
  %k = phi i32 [%n, %entry], [%choice, %arm]
  %three = icmp slt i32 %k, 3
  br i1 %three, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; case: dead-end, unless a call before the Unreachable may end the program
declare void @stop()
define i32 @f(i32 %n) {
  %c = icmp eq i32 %n, 1000
  br i1 %c, label %never, label %done
never:
  <<|call void @stop()>>
  unreachable
done:
  ret i32 2
}

; case: switch-to-cond, unless its cases have a gap
define i32 @f(i32 %n) {
  switch i32 %n, label %no [i32 0, label %yes  i32 <<1|6>>, label %yes]
yes:
  ret i32 1
no:
  ret i32 2
}

; case: join-cases, unless the ways give different values
define i32 @f(i32 %n) {
entry:
  switch i32 %n, label %no [i32 0, label %first  i32 6, label %second]
first:
  br label %join
second:
  br label %join
join:
  %v = phi i32 [1, %first], [<<1|5>>, %second]
  ret i32 %v
no:
  ret i32 2
}

; case: narrow-switch, unless a case lies outside of the narrow mode
define i32 @f(i32 %n) {
  %t = trunc i32 %n to i8
  %s = <<sext|zext>> i8 %t to i32
  switch i32 %s, label %no [i32 -1, label %one  i32 6, label %three]
one:
  ret i32 1
three:
  ret i32 3
no:
  ret i32 2
}

; case: thread-jump with a division further on, unless a call must not be copied
define void @once() <<|noduplicate>> { ret void }
define i32 @f(i32 %n) {
entry:
  %c = icmp slt i32 %n, 2
  br i1 %c, label %arm, label %test
arm:
  %old = load i32, ptr @g
  br label %test
test:
  %k = phi i32 [0, %entry], [%old, %arm]
  call void @once()
  %zero = icmp eq i32 %k, 0
  br i1 %zero, label %no, label %next
next:
  %one = icmp eq i32 %n, 1
  br i1 %one, label %no, label %divide
divide:
  %v = sdiv i32 %n, %k
  ret i32 %v
no:
  ret i32 2
}

; case: constant-branch under the opposite test, unless that has another bound
define i32 @f(i32 %n) {
  %c = icmp eq i32 %n, <<6|1>>
  br i1 %c, label %again, label %no
again:
  store i32 %n, ptr @g
  %d = icmp ne i32 %n, 6
  br i1 %d, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}
