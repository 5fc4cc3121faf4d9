; RUN: opt -S -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; Only one of the two can be kept in the cell that they end up in.

; CHECK: with its scalars expanded
; CHECK-COUNT-1: alloca
; CHECK-NOT: alloca

define void @f(ptr noalias %a, ptr noalias %c, i64 %n) {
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
  %sum = phi float [ 0.0, %j.body ], [ %sum.next, %i.body ]
  %product = phi float [ 1.0, %j.body ], [ %product.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds [64 x float], ptr %a, i64 %i, i64 %j
  %x = load float, ptr %a.at
  %sum.next = fadd float %sum, %x
  %product.next = fmul float %product, %x
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %both = fsub float %sum, %product
  %c.at = getelementptr inbounds float, ptr %c, i64 %j
  store float %both, ptr %c.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
