; RUN: opt -S -passes=loop-simplify %s | FileCheck %s
; Two entries, two back edges and a shared exit each get a block. The new latch has the loop id.

define i32 @f(i32 %way, i1 %c, i1 %d) {
entry:
  switch i32 %way, label %exit [
    i32 0, label %head
    i32 1, label %side
  ]
side:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ 1, %side ], [ %small, %head ], [ %large, %second ]
  %small = add i32 %i, 1
  br i1 %c, label %head, label %second, !llvm.loop !0
second:
  %large = add i32 %i, 2
  br i1 %d, label %head, label %exit, !llvm.loop !0
exit:
  %result = phi i32 [ -1, %entry ], [ %large, %second ]
  ret i32 %result
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
