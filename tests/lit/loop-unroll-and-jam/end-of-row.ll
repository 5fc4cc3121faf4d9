; RUN: opt -disable-output -passes='loop-unroll-and-jam<force;factor=2>' -verify-equiv -pass-remarks=. -pass-remarks-analysis=. %s 2>&1 \
; RUN:   | FileCheck %s
; Column %n could be the start of the next row. A test rules that out.

; CHECK: %i.loop runs 2 iterations at a time.
; CHECK: The new loops run if {{.*}}%n <= 63

define void @f(ptr noalias %a, i64 %m, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %m
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %first = sitofp i64 %i to double
  %first.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 0
  store double %first, ptr %first.at
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %left = add nsw i64 %j, -1
  %west.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %left
  %west = load double, ptr %west.at
  %half = fmul double %west, 0.5
  %half.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %j
  store double %half, ptr %half.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %last = fneg double %first
  %last.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %n
  store double %last, ptr %last.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
