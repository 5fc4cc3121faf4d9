; RUN: opt -disable-output -passes='loop-distribute<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; A recurrence is set apart from what can be vectorised.

; CHECK: distributed loop. %i.loop is split into 2 loops

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %a.at
  %y = fmul float %x, 0.5
  %index = add nsw i64 %i, 1
  %a.at2 = getelementptr inbounds float, ptr %a, i64 %index
  store float %y, ptr %a.at2
  %b.at = getelementptr inbounds float, ptr %b, i64 %i
  %z = load float, ptr %b.at
  %root = fdiv float 1.0, %z
  %b.at2 = getelementptr inbounds float, ptr %b, i64 %i
  store float %root, ptr %b.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
