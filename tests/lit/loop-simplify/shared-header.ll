; RUN: opt -S -passes=loop-simplify %s | FileCheck %s
; %i keeps its value along one back edge, which is therefore an inner loop.

declare i1 @more(i32)

define void @f() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i, %head ], [ %next, %latch ]
  %inner = call i1 @more(i32 %i)
  br i1 %inner, label %head, label %latch
latch:
  %next = add i32 %i, 1
  %outer = call i1 @more(i32 %next)
  br i1 %outer, label %head, label %exit
exit:
  ret void
}
