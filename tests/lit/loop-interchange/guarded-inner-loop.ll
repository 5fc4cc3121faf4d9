; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The guard depends on the outer counter, and becomes part of the bounds.

; CHECK: Loop interchanged with enclosing loop. %j.loop now runs inside %i.loop

define void @f(ptr noalias %a, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %j.latch ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %go = icmp slt i64 %j, %n
  br i1 %go, label %rows, label %j.latch

rows:
  br label %i.loop

i.loop:
  %i = phi i64 [ %j, %rows ], [ %i.next, %i.loop ]
  %a.at = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  %x = load i64, ptr %a.at
  %y = add i64 %x, %j
  %a.at2 = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  store i64 %y, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  br label %j.latch

j.latch:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
