; RUN: opt -S -passes=instsimplify %s | FileCheck %s
; Only a constant that the linker cannot replace is read.

@table = constant { i8, [2 x i32] } { i8 1, [2 x i32] [i32 20, i32 30] }
@replaceable = weak constant i32 4

define i32 @f() {
  %address = getelementptr i8, ptr @table, i64 8
  %a = load i32, ptr %address
  %b = load i32, ptr @replaceable
  %sum = add i32 %a, %b
  ret i32 %sum
}
