; A Tuple, as libFirm's graphs have them.
; passes: simplify
; makes: proj-of-tuple=1
fir 1

function @f(i32) -> i32 {
  memory = Proj M 0 (Start)
  arguments = Proj T 2 (Start)
  n = Proj i32 0 (arguments)
  pair = Tuple T (memory, n)
  second = Proj i32 1 (pair)
  done = Return X (memory, second)
end: (done)
}
