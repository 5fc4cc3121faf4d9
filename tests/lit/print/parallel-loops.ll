; RUN: opt -passes='print<loops>' -disable-output %s 2>&1 | FileCheck %s

; CHECK: {{^}}Loop at depth 1 containing: %partly
; CHECK: {{^}}Parallel Loop at depth 1 containing: %wholly

define void @f(ptr %p, i1 %c) {
entry:
  br label %wholly
wholly:
  store i8 0, ptr %p, !llvm.access.group !0
  br i1 %c, label %wholly, label %partly, !llvm.loop !1
partly:
  store i8 0, ptr %p, !llvm.access.group !0
  store i8 1, ptr %p
  br i1 %c, label %partly, label %exit, !llvm.loop !2
exit:
  ret void
}

!0 = distinct !{}
!1 = distinct !{!1, !3}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.parallel_accesses", !0}
