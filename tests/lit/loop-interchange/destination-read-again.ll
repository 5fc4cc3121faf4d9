; RUN: opt -S -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; Each round starts from the old value of the cell, so the sum cannot be kept there.

; CHECK: with its scalars expanded
; CHECK: alloca

define void @f(ptr noalias %a, ptr %c, ptr %d) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %k.done ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %j.body ], [ %k.next, %i.done ]
  %c.at = getelementptr inbounds float, ptr %c, i64 %j
  %start = load float, ptr %c.at
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %k.loop ], [ %i.next, %i.body ]
  %sum = phi float [ %start, %k.loop ], [ %sum.next, %i.body ]
  %i.more = icmp slt i64 %i, 8
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds [64 x float], ptr %a, i64 %i, i64 %j
  %x = load float, ptr %a.at
  %sum.next = fadd float %sum, %x
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %d.at = getelementptr inbounds [64 x float], ptr %d, i64 %k, i64 %j
  store float 0.0, ptr %d.at
  %k.next = add nsw i64 %k, 1
  %k.more = icmp slt i64 %k.next, 2
  br i1 %k.more, label %k.loop, label %k.done

k.done:
  %c.at2 = getelementptr inbounds float, ptr %c, i64 %j
  store float %sum, ptr %c.at2
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
