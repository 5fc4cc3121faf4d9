; RUN: opt -S -passes='dce' %s | FileCheck %s
; A sum that only feeds itself goes; the counter that a branch needs stays.

; CHECK-LABEL: @f(
; CHECK-NOT: sum
; CHECK: %next = add
define void @f(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more.sum, %loop ]
  %more.sum = add i64 %sum, %i
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
