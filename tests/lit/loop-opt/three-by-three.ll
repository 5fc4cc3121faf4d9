; RUN: opt -S -passes='loop-opt' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; A tiny product is left alone.

; CHECK-NOT: nest.
; CHECK: ret void

define void @f(ptr noalias %a, ptr noalias %b, ptr noalias %c) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, 3
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %k.done ]
  %j.more = icmp slt i64 %j, 3
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %j.body ], [ %k.next, %k.body ]
  %sum = phi double [ 0.0, %j.body ], [ %sum.next, %k.body ]
  %k.more = icmp slt i64 %k, 3
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %row = mul nsw i64 %i, 3
  %index = add nsw i64 %row, %k
  %a.at = getelementptr inbounds double, ptr %a, i64 %index
  %x = load double, ptr %a.at
  %row2 = mul nsw i64 %k, 3
  %index2 = add nsw i64 %row2, %j
  %b.at = getelementptr inbounds double, ptr %b, i64 %index2
  %y = load double, ptr %b.at
  %product = fmul double %x, %y
  %sum.next = fadd double %sum, %product
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %row3 = mul nsw i64 %i, 3
  %index3 = add nsw i64 %row3, %j
  %c.at = getelementptr inbounds double, ptr %c, i64 %index3
  store double %sum, ptr %c.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
