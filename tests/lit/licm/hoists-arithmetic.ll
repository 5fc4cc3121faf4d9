; RUN: opt -S -passes='licm' %s | FileCheck %s
; A chain of invariant arithmetic leaves the loop, even from a block that may not run.

; CHECK-LABEL: @chain(
; CHECK: %s = add nsw
; CHECK-NEXT: %v = sdiv
; CHECK-NEXT: br label %loop
define void @chain(i32 %a, i32 %b, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %s = add nsw i32 %a, %b
  %v = sdiv i32 %s, 3
  call void @use(i32 %v)
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
