; RUN: opt -S -passes='licm' %s | FileCheck %s
; A load passes a call only if the attributes keep the call from writing it.

@g = global i32 0

; CHECK-LABEL: @unknown(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @unknown(ptr noalias %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  call void @use(i32 %v)
  call void @anything()
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @reader(
; CHECK: %v = load
; CHECK: loop:
define void @reader(ptr noalias %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  call void @use(i32 %v)
  call void @reads()
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @other_argument(
; CHECK: %v = load
; CHECK: loop:
define void @other_argument(ptr noalias %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  call void @use(i32 %v)
  call void @fills(ptr %q)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @same_argument(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @same_argument(ptr noalias %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  call void @use(i32 %v)
  call void @fills(ptr @g)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @old_spelling(
; CHECK: %v = load
; CHECK: loop:
define void @old_spelling(ptr noalias %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  call void @use(i32 %v)
  call void @old(ptr %q)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @fenced(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @fenced(ptr noalias %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  call void @use(i32 %v)
  fence acquire
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @anything()
declare void @reads() memory(read)
declare void @fills(ptr) memory(argmem: readwrite)
declare void @old(ptr) argmemonly
