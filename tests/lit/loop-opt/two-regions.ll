; RUN: opt -disable-output -passes='loop-opt<force;size=4;factor=2>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The call parts the function into two regions, and the second uses a result of the first.

; CHECK-COUNT-2: Loop interchanged

declare void @g()

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.loop ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  %x = load i64, ptr %a.at
  %y = add i64 %x, %j
  %a.at2 = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  store i64 %y, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 64
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  call void @g()
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %j.done ], [ %k.next, %l.done ]
  %k.more = icmp slt i64 %k, 64
  br i1 %k.more, label %k.body, label %k.done

k.body:
  br label %l.loop

l.loop:
  %l = phi i64 [ 0, %k.body ], [ %l.next, %l.body ]
  %l.more = icmp slt i64 %l, %i
  br i1 %l.more, label %l.body, label %l.done

l.body:
  %b.at = getelementptr inbounds [64 x i64], ptr %b, i64 %l, i64 %k
  store i64 %i, ptr %b.at
  %l.next = add nsw i64 %l, 1
  br label %l.loop

l.done:
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  ret void
}
