; RUN: opt -S -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; While the guard fails, the fused loop does not run as far as %m.

; CHECK: Loops fused. %k.loop runs with %j.loop
; CHECK: [[LATE:%[0-9]+]] = icmp sge i64 %nest.iv, 6
; CHECK-NEXT: select i1 [[LATE]]

define void @f(ptr noalias %a, ptr noalias %b, i64 %n, i64 %m) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %next ]
  %i.more = icmp slt i64 %i, 8
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %x = sitofp i64 %j to double
  %x.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %j
  store double %x, ptr %x.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %is.late = icmp sgt i64 %i, 5
  br i1 %is.late, label %late, label %next

late:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %late ], [ %k.next, %k.body ]
  %k.more = icmp slt i64 %k, %m
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %y = sitofp i64 %k to double
  %y.at = getelementptr inbounds [64 x double], ptr %b, i64 %i, i64 %k
  store double %y, ptr %y.at
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  br label %next

next:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
