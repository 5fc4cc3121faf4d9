; RUN: opt -S -passes='licm' %s | FileCheck %s
; A counter in memory becomes a phi, with one load before the loop and one store after it.

; CHECK-LABEL: @count(
; CHECK: %p.promoted = load i32, ptr %p
; CHECK: loop:
; CHECK-NEXT: phi i32
; CHECK-NOT: {{load|store}}
; CHECK: exit:
; CHECK-NEXT: %new.lcssa = phi
; CHECK-NEXT: store i32 %new.lcssa, ptr %p
define void @count(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %p, align 4
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
