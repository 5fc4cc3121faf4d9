; RUN: opt -S -passes='loop-rotate<prepare-for-lto>' %s | FileCheck %s
; The call may yet be inlined, so the header is not copied.

declare void @work(i32)
declare i1 @more()

define void @f() {
entry:
  br label %head
head:
  %again = call i1 @more()
  br i1 %again, label %body, label %exit
body:
  call void @work(i32 0)
  br label %head
exit:
  ret void
}
