; RUN: opt -passes=licm,loop-rotate -debug-pass-manager -S %s 2>&1 | FileCheck %s

; CHECK: Running pass: LoopSimplifyPass on two_entries
; CHECK-NEXT: Running pass: LCSSAPass on two_entries
; CHECK-NEXT: Running pass: LICMPass on two_entries
; CHECK-NEXT: Running pass: LoopRotatePass on two_entries
; CHECK: loop.preheader:
; CHECK: %next.lcssa = phi i32 [ %next, %loop ]

define i32 @two_entries(i1 %skip) {
entry:
  br i1 %skip, label %loop, label %side
side:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %side ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}
