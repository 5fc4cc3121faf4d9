; RUN: opt -S -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; If the assumption stayed in the fused loop, it would see what the second loop stores.

; CHECK: Loops fused.
; CHECK-LABEL: define
; CHECK-NOT: call void @llvm.assume
; CHECK: ret void

define void @f(ptr noalias %a, ptr noalias %b) {
entry:
  store i8 0, ptr %b
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.loop ]
  %flag = load i8, ptr %b
  %clear = icmp eq i8 %flag, 0
  call void @llvm.assume(i1 %clear)
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %a.at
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
