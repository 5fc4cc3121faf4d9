; RUN: opt -S -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The store between the guards may not go above a call that may not return.

; CHECK: Loops fused.
; CHECK-LABEL: define
; CHECK-NOT: store i64 7
; CHECK: call void @may_exit()
; CHECK: store i64 7

declare void @may_exit() memory(none)

define void @f(ptr noalias %a, ptr noalias %b, ptr noalias %cell, i1 %go) {
entry:
  br i1 %go, label %first, label %between

first:
  call void @may_exit()
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %first ], [ %i.next, %i.loop ]
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %a.at
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 8
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  br label %between

between:
  store i64 7, ptr %cell
  br i1 %go, label %second, label %exit

second:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %second ], [ %j.next, %j.loop ]
  %b.at = getelementptr inbounds i64, ptr %b, i64 %j
  store i64 %j, ptr %b.at
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 8
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  br label %exit

exit:
  ret void
}
