; RUN: opt -passes='mem2reg,print<loops>' -opt-bisect-limit=1 -S %s 2>&1 | FileCheck %s

; A printer has no number, and runs past the limit.
; CHECK: BISECT: running pass (1) mem2reg on slot
; CHECK-NEXT: Loop info for function 'slot':
; CHECK-NEXT: BISECT: NOT running pass (2) mem2reg on later
; CHECK-NEXT: Loop info for function 'later':
; CHECK-LABEL: @slot(
; CHECK-NOT: alloca
; CHECK-LABEL: @later(
; CHECK: alloca

define i32 @slot(i32 %x) {
entry:
  %p = alloca i32
  store i32 %x, ptr %p
  %y = load i32, ptr %p
  ret i32 %y
}

define i32 @later(i32 %x) {
entry:
  %p = alloca i32
  store i32 %x, ptr %p
  %y = load i32, ptr %p
  ret i32 %y
}
