; RUN: opt -S -passes='early-cse' %s | FileCheck %s
; A write later in a loop comes before the next iteration's load.

; CHECK-LABEL: @clobbered(
; CHECK: add i32 %x, %y
define void @clobbered(ptr %p, ptr %q, i64 %n) {
entry:
  %x = load i32, ptr %p
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %y = load i32, ptr %p
  %z = add i32 %x, %y
  store i32 %z, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @spared(
; CHECK: add i32 %x, %x
define void @spared(ptr %p, ptr noalias %q, i64 %n) {
entry:
  %x = load i32, ptr %p
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %y = load i32, ptr %p
  %z = add i32 %x, %y
  store i32 %z, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
