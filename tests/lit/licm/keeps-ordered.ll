; RUN: opt -S -passes='licm' %s | FileCheck %s
; Volatile and ordered accesses and convergent calls stay.

; CHECK-LABEL: @volatile_load(
; CHECK: loop:
; CHECK: load
; CHECK: exit:
define void @volatile_load(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load volatile i32, ptr %p
  call void @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @acquire_load(
; CHECK: loop:
; CHECK: load
; CHECK: exit:
define void @acquire_load(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load atomic i32, ptr %p acquire, align 4
  call void @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @convergent_call(
; CHECK: loop:
; CHECK: @lane
; CHECK: exit:
define void @convergent_call(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @lane()
  call void @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare i32 @lane() convergent nounwind willreturn memory(none)
