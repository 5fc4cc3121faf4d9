; RUN: opt -S %s | FileCheck %s --implicit-check-not=declare

; opt would rename this intrinsic as it declares it, so the declaring is left to opt.

; CHECK: %larger = call i8 @llvm.umax(i8 %x, i8 1)
; CHECK: %wider = call i16 @llvm.umax(i16 2, i16 3)

define i8 @f(i8 %x) {
  %larger = call i8 @llvm.umax(i8 %x, i8 1)
  %wider = call i16 @llvm.umax(i16 2, i16 3)
  ret i8 %larger
}
