; RUN: opt -S -passes='licm<no-promotion>' %s | FileCheck %s
; Loads still leave, but stores stay.

; CHECK-LABEL: @f(
; CHECK: %v = load
; CHECK: loop:
; CHECK: store i32 0
; CHECK: %old = load
; CHECK: store i32 %new
; CHECK: exit:
define void @f(ptr noalias %p, ptr noalias %q, ptr %r, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %r
  call void @use(i32 %v)
  store i32 0, ptr %q
  %old = load i32, ptr %p, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %p, align 4
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
