; RUN: opt -S -passes=loop-simplify %s | FileCheck %s
; The edges of an indirectbr cannot be split, so the loop gets no preheader and no exit of its own.

define void @f(ptr %first, ptr %later) {
entry:
  indirectbr ptr %first, [label %head, label %exit]
head:
  indirectbr ptr %later, [label %head, label %exit]
exit:
  ret void
}
