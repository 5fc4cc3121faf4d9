; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; Work may follow the increment, and use it.

; CHECK: %j.loop now runs inside %rows

define void @f(ptr noalias %a) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %j.latch ]
  br label %rows

rows:
  %i = phi i64 [ 0, %j.loop ], [ %i.next, %rows ]
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, 64
  %a.at = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  store i64 %i.next, ptr %a.at
  br i1 %more, label %rows, label %j.latch

j.latch:
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 64
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  ret void
}
