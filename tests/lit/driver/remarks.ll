; RUN: opt -passes=licm -pass-remarks='^li' -pass-remarks-output=%t -disable-output %s 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=YAML --strict-whitespace --input-file=%t
; RUN: opt -passes=licm -pass-remarks=fusion -pass-remarks-missed=licm -pass-remarks-filter=fusion \
; RUN:   -pass-remarks-output=- -disable-output %s 2>&1 | FileCheck %s --check-prefix=NONE --allow-empty

; CHECK: remark: lib/part.h:12:7: hoisting mul
; CHECK-NEXT: remark: <unknown>:0:0: hoisting mul

; YAML: --- !Passed
; YAML-NEXT: Pass:            licm
; YAML-NEXT: Name:            Hoisted
; YAML-NEXT: DebugLoc:        { File: 'lib/part.h', Line: 12, Column: 7 }
; YAML-NEXT: Function:        hoist
; YAML-NEXT: Args:
; YAML-NEXT:   - String:          hoisting mul
; YAML-NEXT: ...
; YAML: Name:            Hoisted
; YAML-NEXT: Function:        no_location

; NONE-NOT: hoisting

define void @hoist(i32 %n) !dbg !2 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %limit = mul i32 %n, %n, !dbg !5
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @no_location(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %limit = mul i32 %n, %n
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "main.c", directory: "/src")
!2 = distinct !DISubprogram(name: "line: 9", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DILexicalBlockFile(scope: !2, file: !DIFile(filename: "lib/part.h", directory: "/src"), discriminator: 0)
!5 = !DILocation(line: 12, column: 7, scope: !4)
