; The loads along jammed rows stay plain. LLVM turns a copy through an `unordered` one into a call
; that no C library defines.
; RUN: opt -passes='loop-unroll-and-jam<force;factor=4>' -S %s | FileCheck %s --implicit-check-not=atomic

; CHECK-LABEL: define void @row_sums(
; CHECK-COUNT-4: fadd double

define void @row_sums(ptr noalias %rows, ptr noalias %sums) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %sum = phi double [ 0.0, %outer ], [ %sum.next, %inner ]
  %from = getelementptr inbounds [512 x double], ptr %rows, i64 %i, i64 %j
  %value = load double, ptr %from, align 8
  %sum.next = fadd double %sum, %value
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 512
  br i1 %j.more, label %inner, label %latch
latch:
  %to = getelementptr inbounds double, ptr %sums, i64 %i
  store double %sum.next, ptr %to, align 8
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 512
  br i1 %i.more, label %outer, label %exit
exit:
  ret void
}
