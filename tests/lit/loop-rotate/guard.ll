; RUN: opt -S -passes=loop-rotate %s | FileCheck %s
; The test is copied as a guard and invariant code is hoisted. The id and the weights follow.

define i32 @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = mul i32 %n, 3
  %more = icmp slt i32 %i, %limit
  br i1 %more, label %body, label %exit, !prof !2
body:
  %square = mul i32 %i, %i
  %next = add i32 %square, 2
  br label %head, !llvm.loop !0
exit:
  ret i32 %i
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"branch_weights", i32 1000, i32 10}
