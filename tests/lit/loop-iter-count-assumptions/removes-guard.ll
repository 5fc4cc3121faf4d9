; RUN: opt -S -passes='loop(loop-iter-count-assumptions,loop-rotate)' %s | FileCheck %s
; Rotation leaves no guard.

; CHECK-LABEL: @f(
; CHECK-NOT: br i1
; CHECK: call void @work
; CHECK: br i1
define void @f(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %m, %entry ], [ %next, %body ]
  %test = icmp slt i32 %i, %n
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !0

exit:
  ret void
}

declare void @work()

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.itercount.range", i64 4}
