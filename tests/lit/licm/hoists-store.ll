; RUN: opt -S -passes='licm' %s | FileCheck %s
; An invariant store moves unless the loop reads the old value first.

; CHECK-LABEL: @alone(
; CHECK: store
; CHECK: loop:
define void @alone(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i32 1, ptr %p
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @read_before(
; CHECK: loop:
; CHECK: store
; CHECK: exit:
define void @read_before(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %q
  call void @use(i32 %v)
  store i32 1, ptr %p
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
