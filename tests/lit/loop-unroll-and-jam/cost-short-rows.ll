; RUN: opt -disable-output -passes='loop-unroll-and-jam' -verify-equiv -pass-remarks-analysis=. %s 2>&1 \
; RUN:   | FileCheck %s
; The processor overlaps the recurrences of short rows by itself, so those are not jammed.

; CHECK: The new loops run if %n >= 25,

define void @f(ptr noalias %a, i64 %m, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %m
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %left = add nsw i64 %j, -1
  %west.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %left
  %west = load double, ptr %west.at
  %own.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %j
  %own = load double, ptr %own.at
  %sum = fadd double %west, %own
  %half = fmul double %sum, 0.5
  store double %half, ptr %own.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
