; RUN: opt -S -passes=loop-rotate %s | FileCheck %s
; Header phis that feed each other still exchange their values.

declare i1 @more(i32)
declare void @work(i32)

define i32 @f(i32 %x, i32 %y) {
entry:
  br label %head
head:
  %a = phi i32 [ %x, %entry ], [ %b, %body ]
  %b = phi i32 [ %y, %entry ], [ %a, %body ]
  %again = call i1 @more(i32 %a)
  br i1 %again, label %body, label %exit
body:
  call void @work(i32 %b)
  br label %head
exit:
  ret i32 %b
}
