; RUN: opt -S -passes='early-cse' %s | FileCheck %s
; A store goes if it changes nothing, or if nothing can see it.

; CHECK-LABEL: @overwritten(
; CHECK-NEXT: entry:
; CHECK-NEXT: store i32 2
define void @overwritten(ptr %p) {
entry:
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @seen_on_unwind(
; CHECK: store i32 1
define void @seen_on_unwind(ptr %p) {
entry:
  store i32 1, ptr %p
  call void @throws()
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @written_back(
; CHECK-NOT: store
; CHECK: ret void
define void @written_back(ptr %p) {
entry:
  %x = load i32, ptr %p
  store i32 %x, ptr %p
  ret void
}

declare void @throws() memory(none)
