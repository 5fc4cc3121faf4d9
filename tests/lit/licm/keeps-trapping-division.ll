; RUN: opt -S -passes='licm' %s | FileCheck %s
; A division that may trap moves only if the loop is sure to run it.

; CHECK-LABEL: @always(
; CHECK: udiv
; CHECK: loop:
define void @always(i32 %a, i32 %b, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = udiv i32 %a, %b
  call void @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @guarded(
; CHECK: loop:
; CHECK: udiv
; CHECK: exit:
define void @guarded(i32 %a, i32 %b, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = udiv i32 %a, %b
  call void @use(i32 %v)
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @by_minus_one(
; CHECK: loop:
; CHECK: sdiv
; CHECK: exit:
define void @by_minus_one(i32 %a, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = sdiv i32 %a, -1
  call void @use(i32 %v)
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @after_call(
; CHECK: loop:
; CHECK: udiv
; CHECK: exit:
define void @after_call(i32 %a, i32 %b, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @may_exit()
  %v = udiv i32 %a, %b
  call void @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @may_exit() nounwind
