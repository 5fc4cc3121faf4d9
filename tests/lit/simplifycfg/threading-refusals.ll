; RUN: opt -S -passes=simplifycfg %s | FileCheck %s
; A block with a call is not copied, and a header is not skipped.

declare void @work()

define void @call(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  call void @work()
  br label %join
join:
  %known = phi i1 [ true, %side ], [ false, %entry ]
  call void @work()
  br i1 %known, label %more, label %exit
more:
  call void @work()
  br label %exit
exit:
  ret void
}

define void @header(i1 %c) {
entry:
  br label %head
head:
  %again = phi i1 [ true, %entry ], [ %c, %body ]
  br i1 %again, label %body, label %exit
body:
  call void @work()
  br label %head
exit:
  ret void
}
