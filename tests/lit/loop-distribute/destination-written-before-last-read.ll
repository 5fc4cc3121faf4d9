; RUN: opt -S -passes='loop-distribute<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The store to %c moves before the other use of %y, so %y cannot be kept in its cell.

; CHECK: distributed loop.
; CHECK: alloca

define void @f(ptr noalias %a, ptr noalias %b, ptr noalias %c, ptr noalias %d, i64 %n) {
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
  %d.at = getelementptr inbounds float, ptr %d, i64 %i
  %z = load float, ptr %d.at
  %sum = fadd float %y, %z
  %b.at = getelementptr inbounds float, ptr %b, i64 %i
  store float %sum, ptr %b.at
  %index2 = add nsw i64 %i, 1
  %b.at2 = getelementptr inbounds float, ptr %b, i64 %index2
  %w = load float, ptr %b.at2
  %product = fmul float %y, %w
  %c.at = getelementptr inbounds float, ptr %c, i64 %i
  store float %product, ptr %c.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
