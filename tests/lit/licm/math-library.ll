; RUN: opt -S -passes='licm' %s | FileCheck %s
; A function of math.h writes only errno, if it is the library's.

; CHECK-LABEL: @library(
; CHECK: %v = load
; CHECK: loop:
define void @library(ptr %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load double, ptr %p
  %x = sitofp i64 %i to double
  %y = call double @sqrt(double %x)
  store double %v, ptr %q
  %r = getelementptr double, ptr %q, i64 %i
  store double %y, ptr %r
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @may_be_errno(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @may_be_errno(ptr %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %x = sitofp i64 %i to double
  %y = call double @sqrt(double %x)
  store i32 %v, ptr %q
  %r = getelementptr double, ptr %q, i64 %i
  store double %y, ptr %r
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @no_builtin(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @no_builtin(ptr %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load double, ptr %p
  %x = sitofp i64 %i to double
  %y = call double @sqrt(double %x) nobuiltin
  store double %v, ptr %q
  %r = getelementptr double, ptr %q, i64 %i
  store double %y, ptr %r
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @defined_here(
; CHECK: loop:
; CHECK: %v = load
; CHECK: exit:
define void @defined_here(ptr %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load double, ptr %p
  %x = sitofp i64 %i to double
  %y = call double @log(double %x)
  store double %v, ptr %q
  %r = getelementptr double, ptr %q, i64 %i
  store double %y, ptr %r
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare double @sqrt(double)

define double @log(double %x) {
  ret double %x
}
