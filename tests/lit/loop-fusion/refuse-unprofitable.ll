; RUN: opt -disable-output -passes='loop-fusion' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; A loop that can be vectorised is not tied to a recurrence on other data.

; CHECK: Fusion is not beneficial.
; CHECK-NOT: Loops fused

define void @f(ptr noalias %a, ptr noalias %b) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, 256
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %a.at
  %half = lshr i8 %x, 1
  %sum = add i8 %x, %half
  %a.at2 = getelementptr inbounds i8, ptr %a, i64 %i
  store i8 %sum, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.body ]
  %state = phi i32 [ 1, %i.done ], [ %state.next, %j.body ]
  %j.more = icmp slt i64 %j, 256
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %b.at = getelementptr inbounds i32, ptr %b, i64 %j
  %y = load i32, ptr %b.at
  %state.next = xor i32 %state, %y
  %b.at2 = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %state.next, ptr %b.at2
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
