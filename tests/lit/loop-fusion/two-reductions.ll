; RUN: opt -disable-output -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; Each floating-point sum keeps its own order.

; CHECK: Loops fused. %j.loop runs with %i.loop

define double @f(ptr %a, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %sum = phi double [ 0.0, %entry ], [ %sum.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds double, ptr %a, i64 %i
  %x = load double, ptr %a.at
  %sum.next = fadd double %sum, %x
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.body ]
  %product = phi double [ 1.0, %i.done ], [ %product.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %a.at2 = getelementptr inbounds double, ptr %a, i64 %j
  %y = load double, ptr %a.at2
  %product.next = fmul double %product, %y
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %both = fsub double %sum, %product
  ret double %both
}
