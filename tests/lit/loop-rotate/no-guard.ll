; RUN: opt -S -passes=loop-rotate %s | FileCheck %s
; Constants, or an assumption in the preheader, show that the loop is entered.

declare void @work(i32)
declare void @llvm.assume(i1)

define void @constant(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 8
  br i1 %more, label %body, label %exit
body:
  call void @work(i32 %i)
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

define void @assumed(i32 %n) {
entry:
  %many = icmp sgt i32 %n, 3
  call void @llvm.assume(i1 %many)
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @work(i32 %i)
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

define void @assumption_too_weak(i32 %n) {
entry:
  %any = icmp sge i32 %n, 0
  call void @llvm.assume(i1 %any)
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @work(i32 %i)
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}
