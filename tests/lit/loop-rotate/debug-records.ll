; RUN: opt -S -passes=loop-rotate %s | FileCheck %s
; The variable is described in the guard, at the new phi and in the latch.

declare void @work(i32)

define void @f(i32 %n) !dbg !3 {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
    #dbg_value(i32 %i, !4, !DIExpression(), !6)
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @work(i32 %i)
  %next = add i32 %i, 1
    #dbg_value(i32 %next, !4, !DIExpression(), !7)
  br label %head
exit:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3, file: !1, line: 2, type: !5)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocation(line: 2, column: 7, scope: !3)
!7 = !DILocation(line: 4, column: 5, scope: !3)
