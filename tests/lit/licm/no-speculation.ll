; RUN: opt -S -passes='licm<no-allowspeculation>' %s | FileCheck %s
; Only what is sure to run moves.

; CHECK-LABEL: @f(
; CHECK: %s = mul
; CHECK: loop:
; CHECK: %v = add
define void @f(i32 %a, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %s = mul i32 %a, %a
  br i1 %c, label %then, label %latch

then:
  %v = add i32 %s, 1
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
