; RUN: opt -S -passes=instsimplify %s | FileCheck %s
; The step simplifies to the phi, and then the phi to its start.

define i32 @f(i32 %x, i1 %c) {
entry:
  br label %head
head:
  %i = phi i32 [ %x, %entry ], [ %next, %head ]
  %next = mul i32 %i, 1
  br i1 %c, label %head, label %exit
exit:
  ret i32 %next
}
