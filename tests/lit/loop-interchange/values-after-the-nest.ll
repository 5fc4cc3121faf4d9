; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK: Loop interchanged with enclosing loop. %j.loop now runs inside %i.loop

define i64 @f(ptr noalias %a, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.loop ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  %x = load i64, ptr %a.at
  %y = add i64 %x, %j
  %a.at2 = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  store i64 %y, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 64
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %last = mul i64 %i, %j.next
  ret i64 %last
}
