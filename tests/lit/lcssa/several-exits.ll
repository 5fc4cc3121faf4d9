; RUN: opt -S -passes=lcssa %s | FileCheck %s
; The phis of two exits are merged, and the exit that leads to no use gets none.

define i32 @f(i32 %x) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add i32 %i, %x
  switch i32 %next, label %head [
    i32 1, label %left
    i32 2, label %right
    i32 3, label %other
  ]
left:
  br label %join
right:
  br label %join
join:
  ret i32 %next
other:
  ret i32 0
dead:
  ret i32 %next
}
