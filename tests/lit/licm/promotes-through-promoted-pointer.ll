; RUN: opt -S -passes='licm' %s | FileCheck %s
; Promoting a pointer makes the address that it holds invariant.

; CHECK-LABEL: @f(
; CHECK: %q.promoted = load
; CHECK: loop:
; CHECK-NOT: {{load|store}}
; CHECK: exit:
; CHECK: store ptr %q, ptr %box
; CHECK-NEXT: store i32 %new.lcssa, ptr %q
define void @f(ptr noalias %box, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store ptr %q, ptr %box
  %p = load ptr, ptr %box
  %old = load i32, ptr %p, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %p, align 4
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
