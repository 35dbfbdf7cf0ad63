; Metadata that is carried, and bodies that are carried whole. Each such function is named after its reason.
@anchor = global i8 0
@follower = internal global i8 1, !associated !0
@table = constant [1 x ptr] [ptr blockaddress(@operand, %wide)], !type !1
@far = addrspace(256) global i32 7
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare i32 @__CxxFrameHandler3(...)
declare i1 @llvm.type.test(ptr, metadata)
declare i32 @llvm.experimental.deoptimize.i32(...)
declare !kcfi_type !{i32 1} void @throws()

define internal i32 @helper(i32 %x) {
  ret i32 %x
}

define i32 @modelled(ptr %p) {
  %known = call i1 @llvm.type.test(ptr %p, metadata !2)
  %quiet = load i32, ptr %p, !nosanitize !{}, !tbaa !3
  store i32 %quiet, ptr %p, !mine !4
  %remote = load i32, ptr addrspace(256) @far
  %chosen = select i1 %known, i32 %quiet, i32 %remote
  ret i32 %chosen
}

define void @coroutine() presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  ret void
}

define void @windows-exceptions() personality ptr @__CxxFrameHandler3 {
  invoke void @throws() to label %done unwind label %pad
pad:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  ret void
}

define <vscale x 4 x i32> @scalable-vector(<vscale x 4 x i32>, i32 %"the count") {
  %same = call i32 @helper(i32 %"the count"), !prof !{!"branch_weights", i32 1}
  %twice = add <vscale x 4 x i32> %0, %0
  ret <vscale x 4 x i32> %twice
}

define swiftcc void @swifterror(ptr swifterror %error) {
  store ptr null, ptr %error
  ret void
}

define void @address-space() {
  %slot = alloca i32, addrspace(5)
  ret void
}

define i32 @fixed-place(i32 %n) {
  %later = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 %n) ]
  ret i32 %later
}

define i32 @instrumentation(i32 noundef %x) #0 {
  %unset = alloca i32
  %read = load i32, ptr %unset
  ret i32 %read
}

define i32 @metadata(i32 %x) {
  %sum = add i32 %x, 0, !mine !4
  ret i32 %sum
}

define void @operand(i256 %x) {
  switch i256 %x, label %wide [ i256 1, label %wide ]
wide:
  ret void
}

attributes #0 = { sanitize_memory }

!mine.listed = !{!0, !4}
!0 = !{ptr @anchor}
!1 = !{i64 0, !2}
!2 = distinct !{}
!3 = !{!5, !5, i64 0}
!4 = distinct !{!4, ptr @follower}
!5 = !{!"int", !{!"root"}}
