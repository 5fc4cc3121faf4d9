; RUN: opt -S -passes='licm' %s | FileCheck %s
; A scope that is declared inside the loop says nothing of other iterations.

; CHECK-LABEL: @declared_before(
; CHECK: %v = load
; CHECK: loop:
define void @declared_before(ptr %p, ptr %q, i64 %n) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !alias.scope !2
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q, !noalias !2
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @declared_inside(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @declared_inside(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i32, ptr %p, !alias.scope !2
  call void @use(i32 %v)
  store i32 %v, ptr %q, !noalias !2
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
