; RUN: opt -disable-output -passes='loop-unroll-and-jam<force;factor=2>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The statements before the inner loops are gathered, which moves those loops within the body.

; CHECK: unroll and jammed loop. {{.*}} runs 2 iterations at a time

define void @f(ptr noalias %a, ptr noalias %b, ptr noalias %c, ptr noalias %d, ptr noalias %e, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %k.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %b.at = getelementptr inbounds i64, ptr %b, i64 %i
  store i64 1, ptr %b.at
  %c.at = getelementptr inbounds i64, ptr %c, i64 %i
  store i64 2, ptr %c.at
  %d.at = getelementptr inbounds i64, ptr %d, i64 %i
  store i64 3, ptr %d.at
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
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %j.done ], [ %k.next, %l.done ]
  %k.more = icmp slt i64 %k, 64
  br i1 %k.more, label %k.body, label %k.done

k.body:
  br label %l.loop

l.loop:
  %l = phi i64 [ 0, %k.body ], [ %l.next, %l.body ]
  %l.more = icmp slt i64 %l, 64
  br i1 %l.more, label %l.body, label %l.done

l.body:
  %e.at = getelementptr inbounds [64 x [64 x i64]], ptr %e, i64 %i, i64 %k, i64 %l
  store i64 %l, ptr %e.at
  %l.next = add nsw i64 %l, 1
  br label %l.loop

l.done:
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
