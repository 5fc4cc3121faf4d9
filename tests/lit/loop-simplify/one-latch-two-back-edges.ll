; RUN: opt -S -passes=loop-simplify %s | FileCheck %s
; A single latch is not a single back edge.

define void @f(i32 %x) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ], [ %next, %head ]
  %next = add i32 %i, %x
  switch i32 %next, label %exit [
    i32 1, label %head
    i32 2, label %head
  ]
exit:
  ret void
}
