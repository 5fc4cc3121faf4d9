; RUN: opt -S -passes='early-cse' %s | FileCheck %s
; A condition is known below a branch on it, and not after the paths meet.

; CHECK-LABEL: @f(
; CHECK: zext i1 true
; CHECK: zext i1 %c
define i32 @f(i32 %a) {
entry:
  %c = icmp sgt i32 %a, 0
  br i1 %c, label %then, label %join

then:
  %d = icmp sgt i32 %a, 0
  %x = zext i1 %d to i32
  br label %join

join:
  %y = zext i1 %c to i32
  ret i32 %y
}
