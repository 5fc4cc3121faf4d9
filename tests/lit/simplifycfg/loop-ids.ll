; RUN: opt -S -passes=simplifycfg %s | FileCheck %s
; The inner loop's empty latch goes and hands on its id. The outer one's stays, or one branch would close both.

declare i1 @more()

define void @f() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %again = call i1 @more()
  br i1 %again, label %inner.latch, label %outer.latch
inner.latch:
  br label %inner, !llvm.loop !0
outer.latch:
  br label %outer, !llvm.loop !2
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2}
