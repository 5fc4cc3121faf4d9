; RUN: not opt -S < %s 2>&1 | FileCheck %s

; Two edges from one block need two entries.

define i8 @f(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %x = phi i8 [ 0, %entry ]
  ret i8 %x
}

; CHECK: <stdin>:9:3: a phi needs exactly one entry for each edge
