; RUN: opt -passes=mem2reg -print-changed -disable-output %s 2>&1 | FileCheck %s
; RUN: opt -passes=mem2reg -print-changed=diff-quiet -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=DIFF --implicit-check-not='IR Dump'

; CHECK: *** IR Dump At Start ***
; CHECK: *** IR Dump After PromotePass on slot ***
; CHECK-NOT: alloca
; CHECK: *** IR Dump After PromotePass on plain omitted because no change ***

; DIFF: *** IR Dump After PromotePass on slot ***
; DIFF: {{^}} entry:
; DIFF-NEXT: {{^}}-  %p = alloca i32
; DIFF: {{^}}+  ret i32 %x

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
