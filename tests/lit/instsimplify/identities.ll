; RUN: opt -S -passes=instsimplify %s | FileCheck %s
; Each step gives its operand back.

define i32 @integers(i32 %x, i32 %y) {
  %zero = sub i32 %y, %y
  %a = add i32 %zero, %x
  %sum = add i32 %a, %y
  %b = sub i32 %sum, %y
  %either = or i32 %b, %y
  %c = and i32 %b, %either
  %wide = sext i32 %c to i64
  %d = trunc i64 %wide to i32
  %scaled = mul nsw i32 %d, %y
  %e = sdiv i32 %scaled, %y
  ret i32 %e
}

define double @floats(double %x) {
  %a = fmul double %x, 1.0
  %b = fadd double %a, -0.0
  %c = fadd nsz double %b, 0.0
  ret double %c
}
