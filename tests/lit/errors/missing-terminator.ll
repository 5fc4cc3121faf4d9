; RUN: not opt -S < %s 2>&1 | FileCheck %s

; The label is where the block should have ended.

define void @f() {
  fence acquire
next:
  ret void
}

; CHECK: <stdin>:7:1: expected an instruction, found `next`
; CHECK: help: {{.*}}a block must end in a terminator
