; RUN: opt -S -passes='loop-iter-count-assumptions' %s | FileCheck %s
; RUN: opt -S -passes='loop-iter-count-assumptions,loop-iter-count-assumptions' %s | FileCheck %s
; The first test is assumed too where the later one does not imply it.

; CHECK-LABEL: @unequal(
; CHECK: icmp ne i32 0, %n
; CHECK-NEXT: icmp ne i32 3, %n
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: br label %loop
define void @unequal(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %test = icmp ne i32 %i, %n
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !0

exit:
  ret void
}

; CHECK-LABEL: @may_wrap(
; CHECK: icmp slt i32 %m, %n
; CHECK-NEXT: add i32 %m, 3
; CHECK-NEXT: icmp slt
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: br label %loop
define void @may_wrap(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %m, %entry ], [ %next, %body ]
  %test = icmp slt i32 %i, %n
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add i32 %i, 1
  br label %loop, !llvm.loop !0

exit:
  ret void
}

; CHECK-LABEL: @variable_step(
; CHECK: icmp slt i32 %m, %n
; CHECK-NEXT: mul i32 %s, 3
; CHECK-NEXT: add i32 %m,
; CHECK-NEXT: icmp slt
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: br label %loop
define void @variable_step(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %m, %entry ], [ %next, %body ]
  %test = icmp slt i32 %i, %n
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, %s
  br label %loop, !llvm.loop !0

exit:
  ret void
}

; CHECK-LABEL: @doubling(
; CHECK-NEXT: entry:
; CHECK-NEXT: icmp slt i32 %m, %n
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: br label %loop
define void @doubling(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %m, %entry ], [ %next, %body ]
  %test = icmp slt i32 %i, %n
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = shl i32 %i, 1
  br label %loop, !llvm.loop !0

exit:
  ret void
}

; CHECK-LABEL: @pointer(
; CHECK: icmp ne ptr %m, %n
; CHECK-NEXT: getelementptr inbounds i32, ptr %m, i64 3
; CHECK-NEXT: icmp ne
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: br label %loop
define void @pointer(ptr %m, ptr %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi ptr [ %m, %entry ], [ %next, %body ]
  %test = icmp ne ptr %i, %n
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = getelementptr inbounds i32, ptr %i, i64 1
  br label %loop, !llvm.loop !0

exit:
  ret void
}

declare void @work()

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.itercount.range", i64 4}
