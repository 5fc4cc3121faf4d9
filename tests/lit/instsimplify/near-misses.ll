; RUN: opt -S -passes=instsimplify %s | FileCheck %s
; These look like identities, but differ on overflow, on -0.0, or in what a pointer may access.

define i32 @wraps(i32 %x) {
  %scaled = mul nuw i32 %x, 4
  %back = sdiv i32 %scaled, 4
  ret i32 %back
}

define double @negative_zero(double %x) {
  %sum = fadd double %x, 0.0
  ret double %sum
}

define ptr @equal_pointers(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  %chosen = select i1 %same, ptr %p, ptr %q
  ret ptr %chosen
}
