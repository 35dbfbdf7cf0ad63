; @inner has a plain call, a call with a clean-up, and a resume. All three must end up at the pad of @outer.
declare void @throws(i32)
declare i32 @personality(...)

define internal void @inner() personality ptr @personality {
  call void @throws(i32 1)
  invoke void @throws(i32 2) to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call void @throws(i32 3)
  resume { ptr, i32 } %exception
done:
  ret void
}

define i32 @outer() personality ptr @personality {
  invoke void @inner() to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  %selector = extractvalue { ptr, i32 } %exception, 1
  ret i32 %selector
done:
  ret i32 0
}
