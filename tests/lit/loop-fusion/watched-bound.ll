; RUN: opt -disable-output -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. -pass-remarks-analysis=. %s 2>&1 \
; RUN:   | FileCheck %s
; A store may change the bound, so the test makes sure that none does.

; CHECK: Loops fused.
; CHECK: The new loops run if {{.*}}parts of %len and %a do not overlap

define void @f(ptr %a, ptr dereferenceable(8) align 8 %len) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.bound = load i64, ptr %len
  %i.more = icmp slt i64 %i, %i.bound
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %a.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.body ]
  %j.bound = load i64, ptr %len
  %j.more = icmp slt i64 %j, %j.bound
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %a.at2 = getelementptr inbounds i64, ptr %a, i64 %j
  store i64 %j, ptr %a.at2
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
