; RUN: opt -S -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; Copies keep their locations and their records, and the remark has the place of the loop.

; CHECK: remark: nest.c:2:3: Loop interchanged
; CHECK-LABEL: define
; CHECK: store i64 %x{{[0-9]*}}, {{.*}} !dbg [[PLACE:![0-9]+]]
; CHECK-NEXT: #dbg_value(i64 %x
; CHECK: [[PLACE]] = !DILocation(line: 4, column: 7

define void @f(ptr noalias %a, ptr noalias %b) !dbg !3 {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, 64
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %b.at = getelementptr inbounds [64 x i64], ptr %b, i64 %i, i64 %j
  %x = load i64, ptr %b.at
  #dbg_value(i64 %x, !4, !DIExpression(), !7)
  %to = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  store i64 %x, ptr %to, !dbg !7
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop, !llvm.loop !8

j.done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "nest.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3, type: !5)
!5 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!6 = !DILocation(line: 2, column: 3, scope: !3)
!7 = !DILocation(line: 4, column: 7, scope: !3)
!8 = distinct !{!8, !6}
!9 = !DISubroutineType(types: !{})
