; RUN: opt -S -passes='loop-iter-count-assumptions' %s | FileCheck %s
; With two back edges the counter may stand still, so only the first test is assumed.

; CHECK: entry:
; CHECK-NEXT: icmp slt i32 0, %n
; CHECK-NEXT: call void @llvm.assume
; CHECK-NOT: call void @llvm.assume
define void @f(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i, %body ], [ %next, %step ]
  %test = icmp slt i32 %i, %n
  br i1 %test, label %body, label %exit

body:
  %again = call i1 @retry()
  br i1 %again, label %loop, label %step, !llvm.loop !0

step:
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !0

exit:
  ret void
}

declare i1 @retry()

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.itercount.range", i64 4}
