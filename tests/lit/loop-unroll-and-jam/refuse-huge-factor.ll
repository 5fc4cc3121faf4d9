; RUN: opt -disable-output -passes='loop-unroll-and-jam<force;factor=4000000000>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK: Loop not unrolled and jammed. {{.*}} past the limits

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
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %sum = phi double [ 0.0, %i.body ], [ %sum.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %row = mul nsw i64 %i, %n
  %index = add nsw i64 %row, %j
  %a.at = getelementptr inbounds double, ptr %a, i64 %index
  %x = load double, ptr %a.at
  %b.at = getelementptr inbounds double, ptr %b, i64 %j
  %y = load double, ptr %b.at
  %product = fmul double %x, %y
  %sum.next = fadd double %sum, %product
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %c.at = getelementptr inbounds double, ptr %c, i64 %i
  store double %sum, ptr %c.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
