; RUN: opt -disable-output -passes='loop-distribute' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The request outweighs the cost model.

; CHECK: distributed loop. %i.loop is split into 2 loops

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 1, ptr %a.at
  %b.at = getelementptr inbounds i64, ptr %b, i64 %i
  store i64 2, ptr %b.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop, !llvm.loop !0

i.done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.distribute.enable", i1 true}
