; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Every kind of debug record, and the order in which its nodes are numbered.

define void @f(i32 %x) !dbg !23 {
  %slot = alloca i32, !DIAssignID !27
  #dbg_assign(i32 poison, !24, !DIExpression(), !27, ptr %slot, !DIExpression(), !25)
  #dbg_value(!DIArgList(i32 %x, i32 1), !24, !DIExpression(DW_OP_LLVM_arg,0,DW_OP_LLVM_arg,1,DW_OP_plus,DW_OP_stack_value), !25)
  #dbg_value(!{}, !24, !DIExpression(), !25)
  #dbg_label(!26, !25)
  ret void, !dbg !25
}

!llvm.module.flags = !{!20}
!llvm.dbg.cu = !{!21}
!20 = !{i32 2, !"Debug Info Version", i32 3}
!21 = distinct !DICompileUnit(language: DW_LANG_C11, file: !22, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug)
!22 = !DIFile(directory: "/src", filename: "caf\C3\A9.c")
!23 = distinct !DISubprogram(name: "f", scope: !22, file: !22, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition|DISPFlagOptimized, unit: !21)
!24 = !DILocalVariable(name: "x", scope: !23, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!25 = !DILocation(scope: !23, line: 2, column: 3)
!26 = !DILabel(scope: !23, name: "out", file: !22, line: 4)
!27 = distinct !DIAssignID()

; CHECK:      define void @f(i32 %x) !dbg !3 {
; CHECK-NEXT:   %slot = alloca i32, align 4, !DIAssignID !6
; CHECK-NEXT:     #dbg_assign(i32 poison, !7, !DIExpression(), !6, ptr %slot, !DIExpression(), !9)
; CHECK-NEXT:     #dbg_value(!DIArgList(i32 %x, i32 1), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !9)
; CHECK-NEXT:     #dbg_value(!5, !7, !DIExpression(), !9)
; CHECK-NEXT:     #dbg_label(!10, !9)
; CHECK-NEXT:   ret void, !dbg !9
; CHECK-NEXT: }
; CHECK:      !llvm.module.flags = !{!0}
; CHECK-NEXT: !llvm.dbg.cu = !{!1}
; CHECK:      !0 = !{i32 2, !"Debug Info Version", i32 3}
; CHECK-NEXT: !1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug)
; CHECK-NEXT: !2 = !DIFile(filename: "caf\C3\A9.c", directory: "/src")
; CHECK-NEXT: !3 = distinct !DISubprogram(name: "f", scope: !2, file: !2, line: 1, type: !4, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !1)
; CHECK-NEXT: !4 = !DISubroutineType(types: !5)
; CHECK-NEXT: !5 = !{}
; CHECK-NEXT: !6 = distinct !DIAssignID()
; CHECK-NEXT: !7 = !DILocalVariable(name: "x", scope: !3, type: !8)
; CHECK-NEXT: !8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
; CHECK-NEXT: !9 = !DILocation(line: 2, column: 3, scope: !3)
; CHECK-NEXT: !10 = !DILabel(scope: !3, name: "out", file: !2, line: 4)
; CHECK-NOT:  {{.}}
