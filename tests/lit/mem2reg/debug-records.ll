; RUN: opt -S -passes=mem2reg %s | FileCheck %s
; The variable is described at each store and at the phi.

define i32 @f(i1 %c) !dbg !3 {
entry:
  %x = alloca i32
    #dbg_declare(ptr %x, !4, !DIExpression(), !6)
  store i32 1, ptr %x, !dbg !6
  br i1 %c, label %set, label %join
set:
  store i32 2, ptr %x, !dbg !7
  br label %join
join:
  %result = load i32, ptr %x
  ret i32 %result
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
