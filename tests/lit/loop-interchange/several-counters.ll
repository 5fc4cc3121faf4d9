; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK: Loop interchanged with enclosing loop. %j.loop now runs inside %i.loop

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %from = phi i64 [ %j, %j.body ], [ %from.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %b.at = getelementptr inbounds i64, ptr %b, i64 %from
  %x = load i64, ptr %b.at
  %a.at = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  store i64 %x, ptr %a.at
  %from.next = add nsw i64 %from, 64
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
