; RUN: opt -S -passes='licm' %s | FileCheck %s
; An inner loop that may never end protects what follows it.

; CHECK-LABEL: @may_spin(
; CHECK: loop:
; CHECK: udiv
; CHECK: exit:
define void @may_spin(i32 %b, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br label %spin

spin:
  br i1 %c, label %spin, label %latch

latch:
  %v = udiv i32 1, %b
  call void @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @must_progress(
; CHECK: udiv
; CHECK: loop:
define void @must_progress(i32 %b, i1 %c, i64 %n) mustprogress {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br label %spin

spin:
  br i1 %c, label %spin, label %latch

latch:
  %v = udiv i32 1, %b
  call void @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
