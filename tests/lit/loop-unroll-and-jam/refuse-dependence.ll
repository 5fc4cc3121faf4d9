; RUN: opt -disable-output -passes='loop-unroll-and-jam<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; A row needs a later element of the row before.

; CHECK: Loop not unrolled and jammed. {{.*}} touch the same bytes

define void @f(ptr noalias %a, i64 %n) {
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
  %j.more = icmp slt i64 %j, 63
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %index = add nsw i64 %j, 1
  %a.at = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %index
  %x = load i64, ptr %a.at
  %y = add i64 %x, %j
  %index2 = add nsw i64 %i, 1
  %a.at2 = getelementptr inbounds [64 x i64], ptr %a, i64 %index2, i64 %j
  store i64 %y, ptr %a.at2
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
