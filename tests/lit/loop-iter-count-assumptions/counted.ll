; RUN: opt -S -passes='loop-iter-count-assumptions' %s | FileCheck %s
; RUN: opt -S -passes='loop-iter-count-assumptions,loop-iter-count-assumptions' %s | FileCheck %s
; One assumption is enough when it implies the first test, and a second run adds nothing.

; CHECK-LABEL: @up(
; CHECK-NEXT: entry:
; CHECK-NEXT: %0 = add nsw i32 %m, 3
; CHECK-NEXT: %1 = icmp slt i32 %0, %n
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: br label %loop
define void @up(i32 %m, i32 %n, i32 %s) {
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

; CHECK-LABEL: @down(
; CHECK-NEXT: entry:
; CHECK-NEXT: %0 = sub nsw i32 %m, 6
; CHECK-NEXT: %1 = icmp sgt i32 %0, %n
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: br label %loop
define void @down(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %m, %entry ], [ %next, %body ]
  %test = icmp sle i32 %i, %n
  br i1 %test, label %exit, label %body

body:
  call void @work()
  %next = sub nsw i32 %i, 2
  br label %loop, !llvm.loop !0

exit:
  ret void
}

declare void @work()

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.itercount.range", i64 4}
