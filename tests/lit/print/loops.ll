; RUN: opt -passes='print<loops>' -disable-output %s 2>&1 | FileCheck %s --strict-whitespace --match-full-lines

;      CHECK:Loop info for function 'nest':
; CHECK-NEXT:Loop at depth 1 containing: %after<header><latch><exiting>
; CHECK-NEXT:Loop at depth 1 containing: %outer<header>,%first,%0,%latch<latch><exiting>
; CHECK-NEXT:    Loop at depth 2 containing: %first<header><latch><exiting>
; CHECK-NEXT:    Loop at depth 2 containing: %0<header><latch><exiting>

define void @nest(i1 %c) {
entry:
  br label %outer
outer:
  br label %first
first:
  br i1 %c, label %first, label %0
0:
  br i1 %c, label %0, label %latch
latch:
  br i1 %c, label %outer, label %after
after:
  br i1 %c, label %after, label %exit
dead:
  br label %dead
exit:
  ret void
}
