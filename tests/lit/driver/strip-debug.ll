; RUN: opt -strip-debug -S %s | FileCheck %s --implicit-check-not=dbg --implicit-check-not='!DI'

; A loop keeps its properties. An id that held only locations goes.
; CHECK: br i1 %c, label %first, label %second, !llvm.loop [[ID:![0-9]+]]
; CHECK: br i1 %c, label %second, label %exit{{$}}
; CHECK: [[ID]] = distinct !{[[ID]], [[PROGRESS:![0-9]+]]}
; CHECK: [[PROGRESS]] = !{!"llvm.loop.mustprogress"}

define void @f(i1 %c) !dbg !2 {
entry:
    #dbg_value(i1 %c, !5, !DIExpression(), !4)
  br label %first, !dbg !4
first:
  br i1 %c, label %first, label %second, !llvm.loop !6
second:
  br i1 %c, label %second, label %exit, !llvm.loop !7
exit:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: ".")
!2 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DILocation(line: 1, scope: !2)
!5 = !DILocalVariable(name: "c", scope: !2)
!6 = distinct !{!6, !4, !{!"llvm.loop.mustprogress"}}
!7 = distinct !{!7, !4, !4}
