; RUN: opt -S -passes=simplifycfg %s | FileCheck %s
; What clang leaves for a break past a local array: the loop gets a direct exit, and keeps its id.

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare i1 @found(ptr)

define i32 @f() {
entry:
  %local = alloca [4 x i32]
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %counted, %latch ]
  call void @llvm.lifetime.start.p0(ptr %local)
  %stop = call i1 @found(ptr %local)
  br i1 %stop, label %break, label %rest
break:
  br label %cleanup
rest:
  %next = add i32 %i, 1
  br label %cleanup
cleanup:
  %counted = phi i32 [ %i, %break ], [ %next, %rest ]
  %destination = phi i32 [ 2, %break ], [ 0, %rest ]
  call void @llvm.lifetime.end.p0(ptr %local)
  switch i32 %destination, label %impossible [
    i32 0, label %latch
    i32 2, label %exit
  ]
latch:
  br label %head, !llvm.loop !0
impossible:
  unreachable
exit:
  ret i32 %counted
}

!0 = distinct !{!0}
