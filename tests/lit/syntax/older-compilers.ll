; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Typed pointers become `ptr`, and debug intrinsics become records.

%node = type { %node*, void (i8 addrspace(1)*)* }
@head = global %node zeroinitializer
@bytes = global i8* bitcast (%node* @head to i8*)

define void @f(%node** %p, i32 %x) !dbg !23 {
  call void @llvm.dbg.declare(metadata %node** %p, metadata !24, metadata !DIExpression()), !dbg !25
  %first = load %node*, %node** %p
  call void @llvm.dbg.value(metadata i32 %x, metadata !24, metadata !DIExpression()), !dbg !25
  call void @llvm.dbg.label(metadata !26), !dbg !25
  ret void
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.dbg.label(metadata)

!llvm.module.flags = !{!20}
!llvm.dbg.cu = !{!21}
!20 = !{i32 2, !"Debug Info Version", i32 3}
!21 = distinct !DICompileUnit(language: DW_LANG_C11, file: !22, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug)
!22 = !DIFile(directory: "/src", filename: "caf\C3\A9.c")
!23 = distinct !DISubprogram(name: "f", scope: !22, file: !22, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition|DISPFlagOptimized, unit: !21)
!24 = !DILocalVariable(name: "x", scope: !23, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!25 = !DILocation(scope: !23, line: 2, column: 3)
!26 = !DILabel(scope: !23, name: "out", file: !22, line: 4)

; CHECK:      %node = type { ptr, ptr }
; CHECK:      @head = global %node zeroinitializer
; CHECK-NEXT: @bytes = global ptr @head
; CHECK:      define void @f(ptr %p, i32 %x) !dbg !3 {
; CHECK-NEXT:     #dbg_declare(ptr %p, !6, !DIExpression(), !8)
; CHECK-NEXT:   %first = load ptr, ptr %p, align 8
; CHECK-NEXT:     #dbg_value(i32 %x, !6, !DIExpression(), !8)
; CHECK-NEXT:     #dbg_label(!9, !8)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK:      !llvm.module.flags = !{!0}
; CHECK-NEXT: !llvm.dbg.cu = !{!1}
; CHECK:      !0 = !{i32 2, !"Debug Info Version", i32 3}
; CHECK-NEXT: !1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug)
; CHECK-NEXT: !2 = !DIFile(filename: "caf\C3\A9.c", directory: "/src")
; CHECK-NEXT: !3 = distinct !DISubprogram(name: "f", scope: !2, file: !2, line: 1, type: !4, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !1)
; CHECK-NEXT: !4 = !DISubroutineType(types: !5)
; CHECK-NEXT: !5 = !{}
; CHECK-NEXT: !6 = !DILocalVariable(name: "x", scope: !3, type: !7)
; CHECK-NEXT: !7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
; CHECK-NEXT: !8 = !DILocation(line: 2, column: 3, scope: !3)
; CHECK-NEXT: !9 = !DILabel(scope: !3, name: "out", file: !2, line: 4)
; CHECK-NOT:  {{.}}
