; RUN: opt -disable-output -passes=licm -pass-remarks=licm -pass-remarks-missed=licm %s 2>&1 | FileCheck %s
; Each move and each load that stays is reported.

; CHECK: hoisting mul
; CHECK: because the loop may invalidate its value
; CHECK: because load is conditionally executed
define void @f(ptr %p, ptr %q, ptr noalias %r, i32 %a, i1 %c, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %s = mul i32 %a, %a
  %x = load i32, ptr %p
  %y = add i32 %x, %s
  store i32 %y, ptr %q
  br i1 %c, label %then, label %latch

then:
  %v = load i32, ptr %r
  call void @use(i32 %v)
  br label %latch

latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
