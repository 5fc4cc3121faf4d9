; RUN: opt -S -passes=mem2reg %s | FileCheck %s
; A slot stays if it escapes, is volatile, or is accessed by another type or in part.

declare void @keep(ptr)

define i32 @f(i32 %x) {
  %escapes = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  %array = alloca [2 x i32]
  call void @keep(ptr %escapes)
  store volatile i32 %x, ptr %volatile
  store float 1.0, ptr %punned
  %second = getelementptr i32, ptr %array, i64 1
  store i32 %x, ptr %second
  %bits = load i32, ptr %punned
  ret i32 %bits
}
