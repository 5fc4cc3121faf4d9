; RUN: opt -disable-output -passes='loop-tile<force;size=4>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK: Loop not tiled.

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
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %row = mul nsw i64 %j, %n
  %index = add nsw i64 %row, %i
  %a.at = getelementptr inbounds double, ptr %a, i64 %index
  %x = load double, ptr %a.at
  %row2 = mul nsw i64 %i, %n
  %index2 = add nsw i64 %row2, %j
  %b.at = getelementptr inbounds double, ptr %b, i64 %index2
  store double %x, ptr %b.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop, !llvm.loop !0

i.done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.disable_nonforced"}
