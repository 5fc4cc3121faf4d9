; RUN: opt -S -passes=instsimplify %s | FileCheck %s
; All are decided but the last, whose addition may wrap.

declare void @use(i1, i1, i1, i1, i1, i1)

define void @f(i32 %x, i8 %byte, i1 %bit, ptr nonnull %p) {
  %below.zero = icmp ult i32 %x, 0
  %wide = zext i8 %byte to i32
  %fits = icmp slt i32 %wide, 256
  %flag = zext i1 %bit to i32
  %is.set = icmp ne i32 %flag, 0
  %is.null = icmp eq ptr %p, null
  %next = add nsw i32 %x, 1
  %grows = icmp sgt i32 %next, %x
  %wrapping = add i32 %x, 2
  %may.grow = icmp sgt i32 %wrapping, %x
  call void @use(i1 %below.zero, i1 %fits, i1 %is.set, i1 %is.null, i1 %grows, i1 %may.grow)
  ret void
}
