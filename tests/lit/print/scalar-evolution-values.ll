; RUN: opt -disable-output -passes='print<scalar-evolution>' %s 2>&1 | FileCheck %s
; Counters become recurrences, with ranges and exit values.

; CHECK-LABEL: Classifying expressions for: @f
; CHECK: {0,+,1}<nuw><nsw><%loop> U: [0,101) S: [0,101) Exits: 100 LoopDispositions: { %loop: Computable }
; CHECK: {0,+,0,+,1}<nuw><nsw><%loop> {{.*}} Exits: 4950
; CHECK: %wide = sext
; CHECK-NEXT: {0,+,1}<nuw><nsw><%loop>
define void @f(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %total, %body ]
  %total = add i32 %sum, %i
  %wide = sext i32 %i to i64
  %test = icmp slt i32 %i, 100
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop

exit:
  ret void
}

declare void @work()
