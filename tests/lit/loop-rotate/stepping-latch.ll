; RUN: opt -S -passes=loop-rotate %s | FileCheck %s
; The step moves up into the exiting block, and no code is copied.

declare i1 @more(i32)

define void @f() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %again = call i1 @more(i32 %i)
  br i1 %again, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  br label %head, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0}
