; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Exceptions in the Windows style.

declare void @thrower()
declare i32 @__CxxFrameHandler3(...)

define void @f() personality ptr @__CxxFrameHandler3 {
  invoke void @thrower() to label %done unwind label %dispatch
dispatch:
  %choice = catchswitch within none [label %handler] unwind label %tidy
handler:
  %pad = catchpad within %choice [ptr null, i32 64]
  catchret from %pad to label %done
tidy:
  %cleanup = cleanuppad within none []
  call void @thrower() [ "funclet"(token %cleanup) ]
  cleanupret from %cleanup unwind to caller
done:
  ret void
}

; CHECK:      declare void @thrower()
; CHECK:      declare i32 @__CxxFrameHandler3(...)
; CHECK:      define void @f() personality ptr @__CxxFrameHandler3 {
; CHECK-NEXT:   invoke void @thrower()
; CHECK-NEXT:           to label %done unwind label %dispatch
; CHECK:      dispatch: ; preds = %0
; CHECK-NEXT:   %choice = catchswitch within none [label %handler] unwind label %tidy
; CHECK:      handler: ; preds = %dispatch
; CHECK-NEXT:   %pad = catchpad within %choice [ptr null, i32 64]
; CHECK-NEXT:   catchret from %pad to label %done
; CHECK:      tidy: ; preds = %dispatch
; CHECK-NEXT:   %cleanup = cleanuppad within none []
; CHECK-NEXT:   call void @thrower() [ "funclet"(token %cleanup) ]
; CHECK-NEXT:   cleanupret from %cleanup unwind to caller
; CHECK:      done: ; preds = %handler, %0
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-NOT:  {{.}}
