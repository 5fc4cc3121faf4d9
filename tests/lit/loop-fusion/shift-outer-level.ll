; RUN: opt -disable-output -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The second nest reads the next row.

; CHECK: %k.loop runs with %i.loop, starting 1 iteration(s) later

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %a.at = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  store i64 %j, ptr %a.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %i.done ], [ %k.next, %l.done ]
  %k.more = icmp slt i64 %k, %n
  br i1 %k.more, label %k.body, label %k.done

k.body:
  br label %l.loop

l.loop:
  %l = phi i64 [ 0, %k.body ], [ %l.next, %l.body ]
  %l.more = icmp slt i64 %l, 64
  br i1 %l.more, label %l.body, label %l.done

l.body:
  %index = add nsw i64 %k, 1
  %a.at2 = getelementptr inbounds [64 x i64], ptr %a, i64 %index, i64 %l
  %x = load i64, ptr %a.at2
  %b.at = getelementptr inbounds [64 x i64], ptr %b, i64 %k, i64 %l
  store i64 %x, ptr %b.at
  %l.next = add nsw i64 %l, 1
  br label %l.loop

l.done:
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  ret void
}
