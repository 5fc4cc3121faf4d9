; RUN: opt -S -passes='dce' %s | FileCheck %s
; Unused results go, and effects stay.

; CHECK-LABEL: @f(
; CHECK-NEXT: entry:
; CHECK-NEXT: %seen
; CHECK-NEXT: %hang
; CHECK-NEXT: @llvm.assume
define void @f(ptr %p, i32 %a, i1 %c) {
entry:
  %plain = load i32, ptr %p
  %quotient = udiv i32 1, %a
  %pure = call i32 @pure()
  %seen = load volatile i32, ptr %p
  %hang = call i32 @may_hang()
  call void @llvm.assume(i1 %c)
  ret void
}

declare i32 @pure() nounwind willreturn memory(none)
declare i32 @may_hang() nounwind memory(none)
declare void @llvm.assume(i1)
