; RUN: opt -S -passes=loop-rotate %s | FileCheck %s
; Each header stays where it is, for the reason in the function's name.

declare void @work(i32)
declare i1 @more()
declare i1 @vote() convergent
declare i1 @once() noduplicate
declare i1 @wide(...)

define void @convergent() {
entry:
  br label %head
head:
  %again = call i1 @vote()
  br i1 %again, label %body, label %exit
body:
  call void @work(i32 0)
  br label %head
exit:
  ret void
}

define void @noduplicate() {
entry:
  br label %head
head:
  %again = call i1 @once()
  br i1 %again, label %body, label %exit
body:
  call void @work(i32 0)
  br label %head
exit:
  ret void
}

define void @minsize() minsize {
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

define void @too_large() {
entry:
  br label %head
head:
  %again = call i1 (...) @wide(i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0)
  br i1 %again, label %body, label %exit
body:
  call void @work(i32 0)
  br label %head
exit:
  ret void
}

define void @rotated_already(i1 %c) {
entry:
  br label %head
head:
  br i1 %c, label %latch, label %exit
latch:
  %again = call i1 @more()
  br i1 %again, label %head, label %exit
exit:
  ret void
}
