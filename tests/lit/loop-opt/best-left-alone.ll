; RUN: opt -S -passes='loop-opt' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; Nothing changes unless the whole plan pays.

; CHECK-NOT: nest.
; CHECK: ret void

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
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
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %b.at = getelementptr inbounds [64 x i64], ptr %b, i64 %i, i64 %j
  %x = load i64, ptr %b.at
  %y = add i64 %x, %j
  %a.at = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  store i64 %y, ptr %a.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
