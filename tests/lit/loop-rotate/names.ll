; RUN: opt -S -passes=mem2reg,loop-rotate %s | FileCheck %s
; New blocks and values have opt's names, which users' tests spell out.

; CHECK:      head.preheader:
; CHECK-NEXT:   %more1 = icmp slt i32 0, %n
; CHECK:      body.lr.ph:
; CHECK:      body:
; CHECK-NEXT:   %i.02 = phi i32 [ 0, %body.lr.ph ], [ %next, %body ]
; CHECK:      head.exit.loopexit_crit_edge:
; CHECK-NEXT:   %split = phi i32 [ %next, %body ]
; CHECK:      exit.loopexit:
; CHECK-NEXT:   %i.0.lcssa = phi i32 [ %split, %head.exit.loopexit_crit_edge ], [ 0, %head.preheader ]
; CHECK:      exit:
; CHECK-NEXT:   %i.1 = phi i32 [ 0, %entry ], [ %i.0.lcssa, %exit.loopexit ]
define i32 @f(i32 %n, i1 %c) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br i1 %c, label %head, label %exit
head:
  %old = load i32, ptr %i
  %more = icmp slt i32 %old, %n
  br i1 %more, label %body, label %exit
body:
  %square = mul i32 %old, %old
  %next = add i32 %square, 2
  store i32 %next, ptr %i
  br label %head
exit:
  %result = load i32, ptr %i
  ret i32 %result
}
