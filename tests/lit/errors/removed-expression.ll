; RUN: not opt -S < %s 2>&1 | FileCheck %s

; IR from an old report is told what to write instead.

@g = global i8 0
@h = global i1 icmp eq (ptr @g, ptr null)

; CHECK: <stdin>:6:16: LLVM no longer has `icmp`
; CHECK: help: {{.*}}compute the value with an instruction
