; RUN: opt -S -passes=loop-simplify %s | FileCheck %s
; A pad that the loop shares with other code is copied.

declare void @work()
declare i32 @personality(...)

define void @f() personality ptr @personality {
entry:
  invoke void @work() to label %head unwind label %pad
head:
  invoke void @work() to label %head unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}
