; RUN: opt -passes=mem2reg,licm -debug-only=licm -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=mem2reg
; RUN: opt -passes=mem2reg,licm -debug -disable-output %s 2>&1 | FileCheck %s --check-prefixes=ALL,CHECK

; ALL: mem2reg: running on hoist
; CHECK: licm: running on hoist
; CHECK: licm: Hoisted: hoisting mul

define void @hoist(i32 %n) {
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
