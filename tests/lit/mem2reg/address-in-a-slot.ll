; RUN: opt -S -passes=mem2reg %s | FileCheck %s
; Promoting %pointer ends the escape of %value.

define i32 @f(i32 %x) {
  %value = alloca i32
  %pointer = alloca ptr
  store ptr %value, ptr %pointer
  %address = load ptr, ptr %pointer
  store i32 %x, ptr %address
  %result = load i32, ptr %value
  ret i32 %result
}
