; RUN: opt -passes=licm -stats -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS
; RUN: opt -passes=licm -time-passes -disable-output %s 2>&1 | FileCheck %s --check-prefix=TIME

; STATS: ... Statistics Collected ...
; STATS: 2 licm - Hoisted

; TIME: Pass execution timing report
; TIME-DAG: %)  licm
; TIME-DAG: %)  (read and verify)
; TIME: (100.0%)  Total

define void @hoist(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %limit = mul i32 %n, %n
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @again(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %limit = mul i32 %n, %n
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
