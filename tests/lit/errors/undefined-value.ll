; RUN: not opt -S < %s 2>&1 | FileCheck %s

; A mistyped name is shown where it is used.

define i32 @f(i32 %count) {
  ret i32 %cuont
}

; CHECK: <stdin>:6:11: `%cuont` is not defined
