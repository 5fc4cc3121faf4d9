; RUN: opt -S -passes='licm' %s | FileCheck %s
; A fence moves only out of a loop that touches no memory.

; CHECK-LABEL: @alone(
; CHECK: fence release
; CHECK: loop:
define void @alone(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  fence release
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @publishes(
; CHECK: loop:
; CHECK: store
; CHECK: fence release
; CHECK: exit:
define void @publishes(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i64 %i, ptr %p
  fence release
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
