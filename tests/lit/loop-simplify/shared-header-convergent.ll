; RUN: opt -S -passes=loop-simplify %s | FileCheck %s
; A convergent call keeps the two cycles in one loop.

declare i1 @vote(i32) convergent

define void @f(i1 %c) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i, %head ], [ %next, %latch ]
  %inner = call i1 @vote(i32 %i)
  br i1 %inner, label %head, label %latch
latch:
  %next = add i32 %i, 1
  br i1 %c, label %head, label %exit
exit:
  ret void
}
