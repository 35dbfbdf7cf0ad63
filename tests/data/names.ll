; Names that mean something in DOT, VCG, CSV, HTML, a shell or a file system.
define i32 @"</script><img src=x onerror=alert(1)><!--"(i32 %x) {
  %y = call i32 @"say \22hi\22, back\5C"(i32 %x)
  %z = add i32 %y, 0
  ret i32 %z
}

define i32 @"say \22hi\22, back\5C"(i32 %x) {
  %y = call i32 @"=1+2"(i32 %x)
  ret i32 %y
}

define i32 @"=1+2"(i32 %x) {
  %y = call i32 @"../../up/$(touch x)"(i32 %x)
  ret i32 %y
}

define i32 @"../../up/$(touch x)"(i32 %x) {
  %y = call i32 @"bad\FF\0Aline &amp; \1B[31m"(i32 %x)
  ret i32 %y
}

define i32 @"bad\FF\0Aline &amp; \1B[31m"(i32 %x) {
  %y = call i32 @_ZN5shape4areaEi(i32 %x)
  ret i32 %y
}

define i32 @_ZN5shape4areaEi(i32 %x) {
  ret i32 %x
}
