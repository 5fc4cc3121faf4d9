; RUN: opt -disable-output -passes='loop-opt<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not='Loops fused'

; CHECK: has been through the vectoriser

define void @f(ptr noalias %a, ptr noalias %b) {
entry:
  br label %first

first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store <4 x i32> zeroinitializer, ptr %a.at, align 4
  %i.next = add nuw nsw i64 %i, 4
  %i.more = icmp ult i64 %i.next, 1024
  br i1 %i.more, label %first, label %second, !llvm.loop !0

second:
  %j = phi i64 [ 0, %first ], [ %j.next, %second ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %j
  store <4 x i32> zeroinitializer, ptr %b.at, align 4
  %j.next = add nuw nsw i64 %j, 4
  %j.more = icmp ult i64 %j.next, 1024
  br i1 %j.more, label %second, label %exit, !llvm.loop !1

exit:
  ret void
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.isvectorized", i32 1}
