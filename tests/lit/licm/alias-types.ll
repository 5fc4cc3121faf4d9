; RUN: opt -S -passes='licm' %s | FileCheck %s
; Type tags keep accesses apart unless one type contains the other or their roots differ.

; CHECK-LABEL: @int_and_float(
; CHECK: %v = load
; CHECK: loop:
define void @int_and_float(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !10
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q, !tbaa !11
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @int_and_char(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @int_and_char(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !10
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q, !tbaa !12
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @two_fields(
; CHECK: %v = load
; CHECK: loop:
define void @two_fields(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !13
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q, !tbaa !14
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @field_and_int(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @field_and_int(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !13
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q, !tbaa !10
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @other_root(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @other_root(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !10
  call void @use(i32 %v)
  %w = trunc i64 %i to i32
  store i32 %w, ptr %q, !tbaa !15
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"other root"}
!6 = !{!"real", !5, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!6, !6, i64 0}
