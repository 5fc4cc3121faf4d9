; RUN: not opt -S < %s 2>&1 | FileCheck %s

; Both types are named.

define i64 @f(i32 %x) {
  ret i64 %x
}

; CHECK: <stdin>:6:11: this value is used as `i64`, but is defined as `i32`
