; RUN: opt -disable-output -passes='loop-interchange<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; The table may be shorter than %n, so no test may go through it.

; CHECK: Cannot interchange loops due to dependences. {{.*}} no address that is linear

define void @f(ptr noalias %table, ptr noalias %wanted, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %skip ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %flag.at = getelementptr inbounds i8, ptr %wanted, i64 %i
  %flag = load i8, ptr %flag.at
  %is.wanted = icmp ne i8 %flag, 0
  br i1 %is.wanted, label %update, label %skip

update:
  %slot = getelementptr inbounds ptr, ptr %table, i64 %i
  %row = load ptr, ptr %slot
  %value = sitofp i64 %i to double
  %value.at = getelementptr inbounds double, ptr %row, i64 %j
  store double %value, ptr %value.at
  br label %skip

skip:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
