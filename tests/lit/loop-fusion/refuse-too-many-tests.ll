; RUN: opt -disable-output -passes='loop-fusion<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Each of nine arrays would have to be compared with each of nine others.

; CHECK: Loops not fused. {{.*}} the run-time test would be too long
; CHECK-NOT: Loops fused

define void @f(ptr %a0, ptr %a1, ptr %a2, ptr %a3, ptr %a4, ptr %a5, ptr %a6, ptr %a7, ptr %a8, ptr %b0, ptr %b1, ptr %b2, ptr %b3, ptr %b4, ptr %b5, ptr %b6, ptr %b7, ptr %b8, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  store i64 %i, ptr %a0
  store i64 %i, ptr %a1
  store i64 %i, ptr %a2
  store i64 %i, ptr %a3
  store i64 %i, ptr %a4
  store i64 %i, ptr %a5
  store i64 %i, ptr %a6
  store i64 %i, ptr %a7
  store i64 %i, ptr %a8
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  store i64 %j, ptr %b0
  store i64 %j, ptr %b1
  store i64 %j, ptr %b2
  store i64 %j, ptr %b3
  store i64 %j, ptr %b4
  store i64 %j, ptr %b5
  store i64 %j, ptr %b6
  store i64 %j, ptr %b7
  store i64 %j, ptr %b8
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
