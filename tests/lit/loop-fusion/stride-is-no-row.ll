; RUN: opt -disable-output -passes='loop-fusion<force>' -da-disable-delinearization-checks -verify-equiv -pass-remarks-analysis=. %s 2>&1 \
; RUN:   | FileCheck %s
; A stride of two makes no rows that %shift could be trusted to stay in.

; CHECK: The new loops run if {{.*}}parts of %a and %a do not overlap

define void @f(ptr %a, i64 %n, i64 %shift) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %even = shl nsw i64 %i, 1
  %x = sitofp i64 %i to double
  %x.at = getelementptr inbounds double, ptr %a, i64 %even
  store double %x, ptr %x.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %twice = shl nsw i64 %j, 1
  %index = add nsw i64 %twice, %shift
  %old.at = getelementptr inbounds double, ptr %a, i64 %index
  %old = load double, ptr %old.at
  %new = fneg double %old
  store double %new, ptr %old.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
