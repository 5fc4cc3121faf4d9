; RUN: opt -disable-output -passes='loop-interchange<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; A test would have to go through all the %shift slots between the two runs of rows.

; CHECK: Cannot interchange loops due to dependences. {{.*}} no address that is linear

define void @f(ptr noalias %table, i64 %n, i64 %shift) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %other = add nsw i64 %i, %shift
  %from.slot = getelementptr inbounds ptr, ptr %table, i64 %other
  %from = load ptr, ptr %from.slot
  %to.slot = getelementptr inbounds ptr, ptr %table, i64 %i
  %to = load ptr, ptr %to.slot
  %x.at = getelementptr inbounds double, ptr %from, i64 %j
  %x = load double, ptr %x.at
  %y = fneg double %x
  %y.at = getelementptr inbounds double, ptr %to, i64 %j
  store double %y, ptr %y.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
