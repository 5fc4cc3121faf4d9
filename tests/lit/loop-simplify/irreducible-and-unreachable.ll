; RUN: opt -S -passes=loop-simplify %s | FileCheck %s
; A cycle with two entries is no loop. An unreachable block loses its edge into a loop's body.

define void @f(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br i1 %c, label %a, label %head
head:
  br label %body
dead:
  br label %body
body:
  br label %head
}
