; RUN: opt -S -passes=loop-rotate %s | FileCheck %s
; The copies of a scope's declaration do not share the scope.

declare void @llvm.experimental.noalias.scope.decl(metadata)

define void @f(ptr %p, ptr %q) {
entry:
  br label %head
head:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %again = load i1, ptr %p, !alias.scope !0
  br i1 %again, label %body, label %exit
body:
  store i8 0, ptr %q, !noalias !0
  br label %head
exit:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"p"}
!2 = distinct !{!2}
