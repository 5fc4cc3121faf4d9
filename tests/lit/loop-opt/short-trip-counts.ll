; RUN: opt -S -passes='loop-opt' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; Runs that are too short for the new order get loops with a constant bound and stride.

; CHECK: %k.loop has 3 more version(s), each for one short trip count
; CHECK: icmp sle i64 {{.*}}, 2
; CHECK: mul i64 %nest.iv{{[0-9]*}}, 2
; CHECK: icmp slt i64 %{{[0-9]+}}, 2
; CHECK: icmp sle i64 {{.*}}, 3
; CHECK: mul i64 %nest.iv{{[0-9]*}}, 3
; CHECK: icmp slt i64 %{{[0-9]+}}, 3
; CHECK: icmp sle i64 {{.*}}, 4
; CHECK: mul i64 %nest.iv{{[0-9]*}}, 4
; CHECK: icmp slt i64 %{{[0-9]+}}, 4

define void @f(ptr noalias %a, ptr noalias %x, ptr noalias %y, i64 %n, i64 %dim) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %k.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %row = mul nsw i64 %i, %dim
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %i.body ], [ %k.next, %k.body ]
  %sum = phi double [ 0.0, %i.body ], [ %sum.next, %k.body ]
  %k.more = icmp slt i64 %k, %dim
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %index = add nsw i64 %row, %k
  %left.at = getelementptr inbounds double, ptr %a, i64 %index
  %left = load double, ptr %left.at
  %right.at = getelementptr inbounds double, ptr %x, i64 %k
  %right = load double, ptr %right.at
  %product = fmul double %left, %right
  %sum.next = fadd double %sum, %product
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %sum.at = getelementptr inbounds double, ptr %y, i64 %i
  store double %sum, ptr %sum.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
