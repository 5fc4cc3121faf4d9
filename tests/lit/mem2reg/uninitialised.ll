; RUN: opt -S -passes=mem2reg %s | FileCheck %s
; A path with no store yields undef, which a value that may be poison must not replace.

define i32 @f(i1 %c, i32 %maybe.poison, i32 noundef %sound) {
entry:
  %a = alloca i32
  %b = alloca i32
  br i1 %c, label %set, label %join
set:
  store i32 %maybe.poison, ptr %a
  store i32 %sound, ptr %b
  br label %join
dead:
  br label %join
join:
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %sum = add i32 %x, %y
  ret i32 %sum
}
