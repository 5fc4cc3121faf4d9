; RUN: opt -S -passes=loop-simplify %s | FileCheck %s
; The second test may be poison when the first leaves, so they are joined by a select.

define void @f(i32 %n, i32 %m) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %done = icmp sge i32 %i, %n
  br i1 %done, label %exit, label %second, !prof !0
second:
  %limit = add nsw i32 %m, 1
  %within = icmp slt i32 %i, %limit
  br i1 %within, label %latch, label %exit, !prof !1
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 9}
!1 = !{!"branch_weights", i32 3, i32 1}
