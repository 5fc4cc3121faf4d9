; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. -pass-remarks-analysis=. %s 2>&1 \
; RUN:   | FileCheck %s
; The rows of a[i*ld + j] are recovered, as long as they do not overlap.

; CHECK: Loop interchanged with enclosing loop. %j.loop now runs inside %i.loop
; CHECK: The new loops run if {{.*}}%ld >= %m

define void @f(ptr noalias %a, i64 %n, i64 %m, i64 %ld) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %m
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %row = mul nsw i64 %i, %ld
  %index = add nsw i64 %row, %j
  %a.at = getelementptr inbounds i64, ptr %a, i64 %index
  %x = load i64, ptr %a.at
  %y = add i64 %x, %j
  %row2 = mul nsw i64 %i, %ld
  %index2 = add nsw i64 %row2, %j
  %a.at2 = getelementptr inbounds i64, ptr %a, i64 %index2
  store i64 %y, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
