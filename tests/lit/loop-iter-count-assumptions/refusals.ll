; RUN: opt -S -passes=loop-iter-count-assumptions -pass-remarks-missed=loop-iter-count-assumptions %s 2>&1 | FileCheck %s --implicit-check-not=llvm.assume
; A rotated loop and a test that needs a call get no assumption.

; CHECK: the loop is rotated
; CHECK: cannot be computed before the loop
define void @rotated(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @work()
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0

exit:
  ret void
}

define void @opaque(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %m, %entry ], [ %next, %body ]
  %limit = call i32 @limit()
  %test = icmp slt i32 %i, %limit
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !0

exit:
  ret void
}

declare i32 @limit()
declare void @work()

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.itercount.range", i64 4}
