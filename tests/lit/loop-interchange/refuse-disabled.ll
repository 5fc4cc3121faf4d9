; RUN: opt -disable-output -passes='loop-interchange<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK: Loops not interchanged. {{.*}} metadata forbids it

define void @f(ptr noalias %a, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  %x = load i64, ptr %a.at
  %y = add i64 %x, %j
  %a.at2 = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  store i64 %y, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop, !llvm.loop !0

j.done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.interchange.enable", i1 false}
