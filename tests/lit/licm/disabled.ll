; RUN: opt -S -passes='licm' %s | FileCheck %s
; Loop metadata turns the pass off.

; CHECK-LABEL: @f(
; CHECK: loop:
; CHECK: mul
; CHECK: exit:
define void @f(i32 %a, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = mul i32 %a, %a
  call void @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)

!0 = distinct !{!0, !1}
!1 = !{!"llvm.licm.disable"}
