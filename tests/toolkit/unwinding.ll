; Two calls in a loop share a landing pad, which goes on with the loop. A result and the exception are used after it.
declare i32 @throws(i32)
declare void @use(i32)
declare i32 @personality(...)

define i32 @f(i32 %n) personality ptr @personality {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%next, %latch], [%stage, %pad]
  %first = invoke i32 @throws(i32 %i) to label %middle unwind label %pad
middle:
  %second = invoke i32 @throws(i32 %first) to label %latch unwind label %pad
latch:
  %next = add i32 %i, %second
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %head, label %done
pad:
  %stage = phi i32 [1, %head], [%first, %middle]
  %exception = landingpad { ptr, i32 } cleanup
  call void @use(i32 %stage)
  %retries = icmp eq i32 %stage, %n
  br i1 %retries, label %head, label %give_up
give_up:
  resume { ptr, i32 } %exception
done:
  ret i32 %second
}
