; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Exceptions in the Itanium style.

declare void @thrower()
declare i32 @personality(...)
@kind = external constant ptr

define void @f() personality ptr @personality {
  invoke void @thrower() to label %done unwind label %pad
done:
  ret void
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr @kind filter [1 x ptr] [ptr @kind]
  resume { ptr, i32 } %caught
}

; CHECK:      @kind = external constant ptr
; CHECK:      declare void @thrower()
; CHECK:      declare i32 @personality(...)
; CHECK:      define void @f() personality ptr @personality {
; CHECK-NEXT:   invoke void @thrower()
; CHECK-NEXT:           to label %done unwind label %pad
; CHECK:      done: ; preds = %0
; CHECK-NEXT:   ret void
; CHECK:      pad: ; preds = %0
; CHECK-NEXT:   %caught = landingpad { ptr, i32 }
; CHECK-NEXT:           cleanup
; CHECK-NEXT:           catch ptr @kind
; CHECK-NEXT:           filter [1 x ptr] [ptr @kind]
; CHECK-NEXT:   resume { ptr, i32 } %caught
; CHECK-NEXT: }
; CHECK-NOT:  {{.}}
