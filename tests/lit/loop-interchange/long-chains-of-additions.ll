; RUN: opt -disable-output -passes='loop-interchange<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Looking for the step of each phi must not try every path through the additions.

; CHECK: Only inner loops {{.*}} would be used out of order

define i64 @f(i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %a = phi i64 [ 1, %entry ], [ %a10, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %k.done ]
  %b = phi i64 [ %a, %i.body ], [ %b10, %k.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %j.body ], [ %k.next, %k.body ]
  %c = phi i64 [ %b, %j.body ], [ %c10, %k.body ]
  %k.more = icmp slt i64 %k, %n
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %c1 = add i64 %c, %c
  %c2 = add i64 %c1, %c1
  %c3 = add i64 %c2, %c2
  %c4 = add i64 %c3, %c3
  %c5 = add i64 %c4, %c4
  %c6 = add i64 %c5, %c5
  %c7 = add i64 %c6, %c6
  %c8 = add i64 %c7, %c7
  %c9 = add i64 %c8, %c8
  %c10 = add i64 %c9, %c9
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %b1 = add i64 %c, %c
  %b2 = add i64 %b1, %b1
  %b3 = add i64 %b2, %b2
  %b4 = add i64 %b3, %b3
  %b5 = add i64 %b4, %b4
  %b6 = add i64 %b5, %b5
  %b7 = add i64 %b6, %b6
  %b8 = add i64 %b7, %b7
  %b9 = add i64 %b8, %b8
  %b10 = add i64 %b9, %b9
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %a1 = add i64 %b, %b
  %a2 = add i64 %a1, %a1
  %a3 = add i64 %a2, %a2
  %a4 = add i64 %a3, %a3
  %a5 = add i64 %a4, %a4
  %a6 = add i64 %a5, %a5
  %a7 = add i64 %a6, %a6
  %a8 = add i64 %a7, %a7
  %a9 = add i64 %a8, %a8
  %a10 = add i64 %a9, %a9
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret i64 %a
}
