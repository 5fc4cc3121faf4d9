; RUN: opt -S -passes=lcssa %s | FileCheck %s
; A value leaves each loop through a phi of its own.

define i32 @f(i1 %c, i1 %d) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %inner ]
  %next = add i32 %i, 1
  br i1 %c, label %inner, label %latch
latch:
  br i1 %d, label %outer, label %exit
exit:
  ret i32 %next
}
