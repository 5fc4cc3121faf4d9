; RUN: not opt -S < %s 2>&1 | FileCheck %s

; A fault that the verifier finds has a place too.

define i8 @f(i1 %c) {
  br i1 %c, label %then, label %join
then:
  %x = add i8 1, 2
  br label %join
join:
  ret i8 %x
}

; CHECK: <stdin>:11:3: the add `%x` does not dominate this use of it
; CHECK: help: {{.*}}in the block `%join` of `@f`
