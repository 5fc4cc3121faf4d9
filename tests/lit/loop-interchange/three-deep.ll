; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The outermost loop goes innermost in one move.

; CHECK: %k.loop now runs inside %j.loop and %i.loop

define void @f(ptr noalias %a) {
entry:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %entry ], [ %k.next, %j.done ]
  %k.more = icmp slt i64 %k, 64
  br i1 %k.more, label %k.body, label %k.done

k.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %k.body ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, 64
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds [64 x [64 x i64]], ptr %a, i64 %i, i64 %j, i64 %k
  %x = load i64, ptr %a.at
  %y = add i64 %x, %j
  %a.at2 = getelementptr inbounds [64 x [64 x i64]], ptr %a, i64 %i, i64 %j, i64 %k
  store i64 %y, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  ret void
}
