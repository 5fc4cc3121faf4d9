; RUN: opt -disable-output -passes='loop-tile' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; Each sweep reads two rows ahead, so the next one follows it at that distance.

; CHECK: %t.loop runs in strips of {{[248]}} inside %i.loop, each 2 inner iteration(s) behind the last

define void @f(ptr noalias %a, i64 %steps, i64 %n) {
entry:
  br label %t.loop

t.loop:
  %t = phi i64 [ 0, %entry ], [ %t.next, %i.done ]
  %t.more = icmp slt i64 %t, %steps
  br i1 %t.more, label %t.body, label %t.done

t.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %t.body ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %up = add nsw i64 %i, -1
  %down = add nsw i64 %i, 2
  %north.at = getelementptr inbounds [64 x double], ptr %a, i64 %up, i64 %j
  %north = load double, ptr %north.at
  %south.at = getelementptr inbounds [64 x double], ptr %a, i64 %down, i64 %j
  %south = load double, ptr %south.at
  %sum = fadd double %north, %south
  %sum.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %j
  store double %sum, ptr %sum.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %t.next = add nsw i64 %t, 1
  br label %t.loop

t.done:
  ret void
}
