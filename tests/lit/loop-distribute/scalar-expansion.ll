; RUN: opt -S -passes='loop-distribute<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; A value that both parts need is kept for one strip at a time.

; CHECK: distributed loop.
; CHECK-LABEL: define
; CHECK: %nest.temp = alloca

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
  %y = fdiv float 1.0, %x
  %index = add nsw i64 %i, 1
  %a.at2 = getelementptr inbounds float, ptr %a, i64 %index
  store float %y, ptr %a.at2
  %rounded = fptosi float %y to i32
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %rounded, ptr %b.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
