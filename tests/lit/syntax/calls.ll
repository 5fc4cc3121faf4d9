; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Calls keep their markers, conventions, attributes and bundles.

declare i32 @print(ptr, ...)

define void @forward(ptr %p, ...) {
  musttail call void (ptr, ...) @forward(ptr %p, ...)
  ret void
}

define float @f(ptr %p, float %x) {
entry:
  %n = tail call i32 (ptr, ...) @print(ptr nonnull noundef %p, i8 signext 1) nounwind cold
  %y = notail call fast coldcc noundef float (float) %p(float %x) [ "deopt"(i32 %n, ptr null), "empty"() ]
  call void asm sideeffect inteldialect "nop\0A", "~{memory}"()
  %big = call i32 @llvm.smax.i32(i32 %n, i32 0)
  callbr void asm "", "!i"() to label %next [label %away]
next:
  ret float %y
away:
  ret float %x
}

; CHECK:      declare i32 @print(ptr, ...)
; CHECK:      define void @forward(ptr %p, ...) {
; CHECK-NEXT:   musttail call void (ptr, ...) @forward(ptr %p, ...)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK:      define float @f(ptr %p, float %x) {
; CHECK-NEXT: entry:
; CHECK-NEXT:   %n = tail call i32 (ptr, ...) @print(ptr noundef nonnull %p, i8 signext 1) #1
; CHECK-NEXT:   %y = notail call fast coldcc noundef float %p(float %x) [ "deopt"(i32 %n, ptr null), "empty"() ]
; CHECK-NEXT:   call void asm sideeffect inteldialect "nop\0A", "~{memory}"()
; CHECK-NEXT:   %big = call i32 @llvm.smax.i32(i32 %n, i32 0)
; CHECK-NEXT:   callbr void asm "", "!i"()
; CHECK-NEXT:           to label %next [label %away]
; CHECK:      next: ; preds = %entry
; CHECK-NEXT:   ret float %y
; CHECK:      away: ; preds = %entry
; CHECK-NEXT:   ret float %x
; CHECK-NEXT: }
; CHECK:      ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
; CHECK-NEXT: declare i32 @llvm.smax.i32(i32, i32) #0
; CHECK:      attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; CHECK-NEXT: attributes #1 = { cold nounwind }
; CHECK-NOT:  {{.}}
