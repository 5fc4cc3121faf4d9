; RUN: opt -S -passes='licm' %s | FileCheck %s
; Different objects do not overlap.

@g = global i32 0
@h = global [8 x i32] zeroinitializer
@k = constant i32 5

; CHECK-LABEL: @arguments(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @arguments(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @noalias_argument(
; CHECK: %v = load
; CHECK: loop:
define void @noalias_argument(ptr noalias %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @globals(
; CHECK: %v = load
; CHECK: loop:
define void @globals(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr @h
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @global_and_argument(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @global_and_argument(ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @constant(
; CHECK: %v = load
; CHECK: loop:
define void @constant(ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @k
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @selected(
; CHECK: %v = load
; CHECK: loop:
define void @selected(i1 %c, i64 %n) {
entry:
  %a = alloca i32
  %q = select i1 %c, ptr %a, ptr @h
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @private_local(
; CHECK: %v = load
; CHECK: loop:
define void @private_local(ptr %box, i64 %n) {
entry:
  %p = alloca i32
  %q = load ptr, ptr %box
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @escaped_local(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @escaped_local(ptr %box, i64 %n) {
entry:
  %p = alloca i32
  store ptr %p, ptr %box
  %q = load ptr, ptr %box
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
