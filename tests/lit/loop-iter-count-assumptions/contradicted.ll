; RUN: opt -S -passes=loop-iter-count-assumptions -pass-remarks-missed=loop-iter-count-assumptions %s 2>&1 | FileCheck %s --implicit-check-not=llvm.assume
; A count that cannot be right gets a warning and no assumption.

; CHECK-COUNT-3: warning: {{.*}}bounds contradict it
; CHECK: warning: {{.*}}expected a minimum
define void @too_short(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %test = icmp slt i32 %i, 3
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !0

exit:
  ret void
}

define void @stops_between(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %test = icmp ne i32 %i, 2
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !0

exit:
  ret void
}

define void @too_long(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %test = icmp slt i32 %i, 9
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !2

exit:
  ret void
}

define void @backwards(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %m, %entry ], [ %next, %body ]
  %test = icmp slt i32 %i, %n
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !4

exit:
  ret void
}

declare void @work()

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.itercount.range", i64 4}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.itercount.range", i64 4, i64 8}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.itercount.range", i64 8, i64 4}
