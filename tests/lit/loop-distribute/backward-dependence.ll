; RUN: opt -S -passes='loop-distribute<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The later statement feeds the earlier one, so its loop goes first.

; CHECK: distributed loop. %i.loop is split into 2 loops
; CHECK-LABEL: define
; CHECK: nest.loop:
; CHECK: store i64 7
; CHECK: store i64 %x

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  %x = load i64, ptr %a.at
  %b.at = getelementptr inbounds i64, ptr %b, i64 %i
  store i64 %x, ptr %b.at
  %index = add nsw i64 %i, 1
  %a.at2 = getelementptr inbounds i64, ptr %a, i64 %index
  store i64 7, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
