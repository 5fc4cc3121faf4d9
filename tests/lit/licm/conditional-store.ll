; RUN: opt -S -passes='licm' %s | FileCheck %s
; A store is never added to a path that had none, unless no other thread can know the object.

; CHECK-LABEL: @shared(
; CHECK: %p.promoted = load
; CHECK: then:
; CHECK-NOT: load
; CHECK: store
; CHECK: exit:
; CHECK-NEXT: ret void
define void @shared(ptr align 4 dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %old = load i32, ptr %p, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %p, align 4
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @private(
; CHECK: loop:
; CHECK-NOT: store
; CHECK: exit:
; CHECK: store
define void @private(i32 %x, i1 %c, i64 %n) {
entry:
  %p = alloca i32
  store i32 %x, ptr %p
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %old = load i32, ptr %p, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %p, align 4
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @writable(
; CHECK: loop:
; CHECK-NOT: store
; CHECK: exit:
; CHECK: store
define void @writable(ptr noalias writable align 4 dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %old = load i32, ptr %p, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %p, align 4
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @partly_writable(
; CHECK: then:
; CHECK: store
; CHECK: exit:
; CHECK-NEXT: ret void
define void @partly_writable(ptr noalias writable dereferenceable(2) %p, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %i32 = add i32 %old, 1
  br i1 %c, label %then, label %latch

then:
  store i32 %i32, ptr %p
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @published(
; CHECK: then:
; CHECK: store
; CHECK: exit:
; CHECK-NEXT: ret void
define void @published(ptr %box, i1 %c, i64 %n) {
entry:
  %p = alloca i32
  store ptr %p, ptr %box
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %old = load i32, ptr %p, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %p, align 4
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
