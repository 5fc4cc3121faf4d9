; RUN: opt -S -passes='licm' %s | FileCheck %s
; A load leaves a top-tested loop only if the first test is known to pass.

; CHECK-LABEL: @constant_bound(
; CHECK: load
; CHECK: loop:
define void @constant_bound(ptr %p, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 100
  br i1 %more, label %body, label %exit

body:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %next = add i32 %i, 1
  br label %loop

exit:
  ret void
}

; CHECK-LABEL: @assumed_bound(
; CHECK: load
; CHECK: loop:
define void @assumed_bound(ptr %p, i32 %n) {
entry:
  %big = icmp sgt i32 %n, 7
  call void @llvm.assume(i1 %big)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit

body:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %next = add i32 %i, 1
  br label %loop

exit:
  ret void
}

; CHECK-LABEL: @unknown_bound(
; CHECK: loop:
; CHECK: load
; CHECK: exit:
define void @unknown_bound(ptr %p, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit

body:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %next = add i32 %i, 1
  br label %loop

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.assume(i1)
