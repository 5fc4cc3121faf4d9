; RUN: opt -S -passes=mem2reg %s | FileCheck %s
; Phis stand only where stores meet and a load needs them.

define i32 @f(i32 %n, i1 %c) {
entry:
  %i = alloca i32
  %step = alloca i32
  %unread = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %old = load i32, ptr %i
  br i1 %c, label %one, label %two
one:
  store i32 1, ptr %step
  store i32 1, ptr %unread
  br label %latch
two:
  store i32 2, ptr %step
  store i32 2, ptr %unread
  br label %latch
latch:
  %by = load i32, ptr %step
  %new = add i32 %old, %by
  store i32 %new, ptr %i
  %more = icmp slt i32 %new, %n
  br i1 %more, label %head, label %exit
exit:
  %result = load i32, ptr %i
  ret i32 %result
}
