; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK: Loop interchanged with enclosing loop. %j.loop now runs inside %i.loop

define i32 @f(ptr %a, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %outer = phi i32 [ 0, %entry ], [ %sum, %i.done ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.latch ]
  %sum = phi i32 [ %outer, %j.body ], [ %sum.next, %i.latch ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds [64 x i32], ptr %a, i64 %i, i64 %j
  %x = load i32, ptr %a.at
  %odd = trunc i32 %x to i1
  br i1 %odd, label %add, label %i.latch

add:
  %added = add i32 %sum, %x
  br label %i.latch

i.latch:
  %sum.next = phi i32 [ %added, %add ], [ %sum, %i.body ]
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret i32 %outer
}
