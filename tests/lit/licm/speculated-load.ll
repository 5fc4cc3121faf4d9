; RUN: opt -S -passes='licm' %s | FileCheck %s
; A load that may not run moves only if it cannot trap, and loses the promises of its path.

; CHECK-LABEL: @dereferenceable(
; CHECK: %v = load i32, ptr %p, align 4{{$}}
; CHECK: loop:
define void @dereferenceable(ptr align 4 dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = load i32, ptr %p, align 4, !noundef !{}
  call void @use(i32 %v)
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @too_small(
; CHECK: loop:
; CHECK: load
; CHECK: exit:
define void @too_small(ptr align 4 dereferenceable(2) %p, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = load i32, ptr %p, align 4
  call void @use(i32 %v)
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @misaligned(
; CHECK: loop:
; CHECK: load
; CHECK: exit:
define void @misaligned(ptr dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = load i32, ptr %p, align 4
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
