; RUN: opt -passes=mem2reg,lcssa -print-before=mem2reg -print-after=lcssa -filter-print-funcs=slot \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --implicit-check-not='IR Dump'
; RUN: opt -passes=mem2reg -print-before-all -print-after-all -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ALL

; CHECK: ; *** IR Dump Before PromotePass on slot ***
; CHECK:   %p = alloca i32
; CHECK: ; *** IR Dump After LCSSAPass on slot ***
; CHECK-NEXT: define i32 @slot(i32 %x) {
; CHECK-NEXT: entry:
; CHECK-NEXT:   ret i32 %x

; ALL: IR Dump Before PromotePass on slot
; ALL: IR Dump After PromotePass on slot
; ALL: IR Dump Before PromotePass on plain
; ALL: IR Dump After PromotePass on plain

define i32 @slot(i32 %x) {
entry:
  %p = alloca i32
  store i32 %x, ptr %p
  %y = load i32, ptr %p
  ret i32 %y
}

define void @plain() {
entry:
  ret void
}
