; RUN: opt -disable-output -passes='loop-unroll-and-jam' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; A cell needs the next column of the row before, so each row starts one column later.

; CHECK: %i.loop runs {{[248]}} iterations at a time, each 1 inner iteration(s) behind the last

define void @f(ptr noalias %a, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, 60
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %up = add nsw i64 %i, -1
  %left = add nsw i64 %j, -1
  %right = add nsw i64 %j, 1
  %west.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %left
  %west = load double, ptr %west.at
  %above.at = getelementptr inbounds [64 x double], ptr %a, i64 %up, i64 %right
  %above = load double, ptr %above.at
  %sum = fadd double %west, %above
  %sum.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %j
  store double %sum, ptr %sum.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
