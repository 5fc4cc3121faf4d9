; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; A loop that cannot be counted moves whole, as a statement.

; CHECK: Loop interchanged with enclosing loop. %j.loop now runs inside %i.loop

define void @f(ptr noalias %a, i64 %n) mustprogress {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %keep ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds [64 x i8], ptr %a, i64 %i, i64 %j
  %x = load i8, ptr %a.at
  br label %halve

halve:
  %rest = phi i8 [ %x, %i.body ], [ %half, %halve ]
  %half = lshr i8 %rest, 1
  %big = icmp ugt i8 %half, 9
  br i1 %big, label %halve, label %keep

keep:
  %a.at2 = getelementptr inbounds [64 x i8], ptr %a, i64 %i, i64 %j
  store i8 %half, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
