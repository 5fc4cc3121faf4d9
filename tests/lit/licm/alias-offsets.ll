; RUN: opt -S -passes='licm' %s | FileCheck %s
; Offsets from one base keep accesses apart only if they do so in every pair of iterations.

; CHECK-LABEL: @next_element(
; CHECK: %v = load
; CHECK: loop:
define void @next_element(ptr %p, i64 %n) {
entry:
  %q = getelementptr i32, ptr %p, i64 1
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

; CHECK-LABEL: @straddles(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @straddles(ptr %p, i64 %n) {
entry:
  %q = getelementptr i8, ptr %p, i64 3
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

; CHECK-LABEL: @other_field(
; CHECK: %v = load
; CHECK: loop:
define void @other_field(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %q = getelementptr inbounds [3 x i32], ptr %p, i64 %i, i64 1
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @other_field_may_wrap(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @other_field_may_wrap(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %q = getelementptr [3 x i32], ptr %p, i64 %i, i64 1
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @next_index(
; CHECK: %v = load
; CHECK: loop:
define void @next_index(ptr %a, i32 %k, i64 %n) {
entry:
  %k1 = add nsw i32 %k, 1
  %p = getelementptr i32, ptr %a, i32 %k
  %q = getelementptr i32, ptr %a, i32 %k1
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

; CHECK-LABEL: @moving(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @moving(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
