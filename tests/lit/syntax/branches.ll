; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Predecessors are listed newest first, and a block address follows its block's new number.

@table = constant [2 x ptr] [ptr blockaddress(@f, %9), ptr blockaddress(@f, %named)]

define i8 @f(i8 %x, ptr %to) {
  switch i8 %x, label %9 [ i8 1, label %named  i8 2, label %named ]
9:
  indirectbr ptr %to, [label %9, label %named]
named:
  %y = phi i8 [1, %0], [1, %0], [%x, %9]
  ret i8 %y
"a label that is long enough to reach past the comment column":
  unreachable
}

; CHECK:      @table = constant [2 x ptr] [ptr blockaddress(@f, %1), ptr blockaddress(@f, %named)]
; CHECK:      define i8 @f(i8 %x, ptr %to) {
; CHECK-NEXT:   switch i8 %x, label %1 [
; CHECK-NEXT:     i8 1, label %named
; CHECK-NEXT:     i8 2, label %named
; CHECK-NEXT:   ]
; CHECK:      1: ; preds = %1, %0
; CHECK-NEXT:   indirectbr ptr %to, [label %1, label %named]
; CHECK:      named: ; preds = %1, %0, %0
; CHECK-NEXT:   %y = phi i8 [ 1, %0 ], [ 1, %0 ], [ %x, %1 ]
; CHECK-NEXT:   ret i8 %y
; CHECK:      "a label that is long enough to reach past the comment column": ; No predecessors!
; CHECK-NEXT:   unreachable
; CHECK-NEXT: }
; CHECK-NOT:  {{.}}
