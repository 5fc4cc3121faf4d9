; RUN: opt -S -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The store needs %flag in the first iteration only, but the assumption needs it in all.

; CHECK: Loops fused.
; CHECK-LABEL: define
; CHECK-NOT: call void @llvm.assume
; CHECK: ret void

define void @f(ptr noalias %a, ptr noalias %b) {
entry:
  store i8 0, ptr %b
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.latch ]
  %flag = load i8, ptr %b
  %clear = icmp eq i8 %flag, 0
  call void @llvm.assume(i1 %clear)
  %is.first = icmp slt i64 %i, 1
  br i1 %is.first, label %i.first, label %i.latch

i.first:
  store i8 %flag, ptr %a
  br label %i.latch

i.latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 8
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.loop ]
  %b.at = getelementptr inbounds i8, ptr %b, i64 %j
  store i8 1, ptr %b.at
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 8
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  ret void
}
