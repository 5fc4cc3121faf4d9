; RUN: opt -S -passes='early-cse' %s | FileCheck %s
; A repeated computation is reused, with only the flags that both had.

; CHECK-LABEL: @commuted(
; CHECK: %x = add nsw i32 %a, %b
; CHECK-NEXT: mul i32 %x, %x
define i32 @commuted(i32 %a, i32 %b) {
entry:
  %x = add nuw nsw i32 %a, %b
  %y = add nsw i32 %b, %a
  %z = mul i32 %x, %y
  ret i32 %z
}

; CHECK-LABEL: @swapped(
; CHECK: xor i1 %x, %x
define i1 @swapped(i32 %a, i32 %b) {
entry:
  %x = icmp slt i32 %a, %b
  %y = icmp sgt i32 %b, %a
  %z = xor i1 %x, %y
  ret i1 %z
}

; CHECK-LABEL: @not_commutative(
; CHECK: mul i32 %x, %y
define i32 @not_commutative(i32 %a, i32 %b) {
entry:
  %x = sub i32 %a, %b
  %y = sub i32 %b, %a
  %z = mul i32 %x, %y
  ret i32 %z
}

; CHECK-LABEL: @siblings(
; CHECK: ret i32 %y
define i32 @siblings(i32 %a, i1 %c) {
entry:
  br i1 %c, label %left, label %right

left:
  %x = mul i32 %a, %a
  ret i32 %x

right:
  %y = mul i32 %a, %a
  ret i32 %y
}
