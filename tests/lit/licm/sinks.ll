; RUN: opt -S -passes='licm' %s | FileCheck %s
; What only the exit uses is computed there, unless the loop changes what it reads.

; CHECK-LABEL: @square(
; CHECK: exit:
; CHECK: %v.le = mul i64
; CHECK-NEXT: ret i64 %v.le
define i64 @square(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = mul i64 %i, %i
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i64 %v
}

; CHECK-LABEL: @overwritten(
; CHECK: loop:
; CHECK: load
; CHECK: exit:
define i64 @overwritten(ptr %a, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i64, ptr %a, i64 %i
  %v = load i64, ptr %p
  store i64 %i, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i64 %v
}
