; RUN: opt -S -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The fused loop keeps only the properties that both loops have, and that are still true.

; CHECK: Loops fused. %j.loop runs with %i.loop
; CHECK-LABEL: define
; CHECK-NOT: llvm.loop.unroll.disable
; CHECK: llvm.loop.mustprogress
; CHECK-NOT: llvm.loop.unroll.disable

define void @f(ptr noalias %a, ptr noalias %b) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.loop ]
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %a.at
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 100
  br i1 %i.more, label %i.loop, label %i.done, !llvm.loop !0

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.loop ]
  %a.at2 = getelementptr inbounds i64, ptr %a, i64 %j
  %x = load i64, ptr %a.at2
  %b.at = getelementptr inbounds i64, ptr %b, i64 %j
  store i64 %x, ptr %b.at
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 100
  br i1 %j.more, label %j.loop, label %j.done, !llvm.loop !1

j.done:
  ret void
}

!0 = distinct !{!0, !2, !3}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
!3 = !{!"llvm.loop.unroll.disable"}
