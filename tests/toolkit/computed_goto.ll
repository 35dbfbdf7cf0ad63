; A loop with two computed jumps, one of them to the loop's own header.
define i32 @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%next, %odd], [%next, %even]
  %sum = phi i32 [1, %entry], [%tripled, %odd], [%raised, %even]
  %next = add i32 %i, 1
  %is_odd = trunc i32 %i to i1
  %way = select i1 %is_odd, ptr blockaddress(@f, %odd), ptr blockaddress(@f, %even)
  %is_done = icmp sge i32 %i, %n
  %target = select i1 %is_done, ptr blockaddress(@f, %done), ptr %way
  indirectbr ptr %target, [label %odd, label %even, label %done]
odd:
  %tripled = mul i32 %sum, 3
  %is_large = icmp sgt i32 %tripled, 100
  %after = select i1 %is_large, ptr blockaddress(@f, %done), ptr blockaddress(@f, %head)
  indirectbr ptr %after, [label %head, label %done]
even:
  %raised = add i32 %sum, %next
  br label %head
done:
  %result = phi i32 [%sum, %head], [%tripled, %odd]
  %total = add i32 %result, %next
  ret i32 %total
}
