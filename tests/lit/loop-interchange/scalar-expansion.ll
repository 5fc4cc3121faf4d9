; RUN: opt -S -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; Each sum keeps its order, in a temporary whose size does not depend on %n.

; CHECK: %j.loop now runs inside %k.loop, with its scalars expanded
; CHECK-LABEL: define
; CHECK: %nest.temp = alloca [{{[0-9]+}} x double]

define void @f(ptr noalias %a, ptr noalias %b, ptr noalias %c, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %k.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %j.body ], [ %k.next, %k.body ]
  %sum = phi double [ 0.0, %j.body ], [ %sum.next, %k.body ]
  %k.more = icmp slt i64 %k, %n
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %row = mul nsw i64 %i, %n
  %index = add nsw i64 %row, %k
  %a.at = getelementptr inbounds double, ptr %a, i64 %index
  %x = load double, ptr %a.at
  %row2 = mul nsw i64 %k, %n
  %index2 = add nsw i64 %row2, %j
  %b.at = getelementptr inbounds double, ptr %b, i64 %index2
  %y = load double, ptr %b.at
  %product = fmul double %x, %y
  %sum.next = fadd double %sum, %product
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %row3 = mul nsw i64 %i, %n
  %index3 = add nsw i64 %row3, %j
  %c.at = getelementptr inbounds double, ptr %c, i64 %index3
  %old = load double, ptr %c.at
  %new = fadd double %old, %sum
  store double %new, ptr %c.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
