; RUN: opt -disable-output -passes='loop-tile' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The loop that sets row 0 becomes the first iteration of each sweep.

; CHECK: %t.loop runs in strips of {{[248]}} inside %i.loop

define void @f(ptr noalias %a, ptr noalias %source, i64 %steps, i64 %n) {
entry:
  br label %t.loop

t.loop:
  %t = phi i64 [ 0, %entry ], [ %t.next, %i.done ]
  %t.more = icmp slt i64 %t, %steps
  br i1 %t.more, label %t.body, label %t.done

t.body:
  br label %x.loop

x.loop:
  %x = phi i64 [ 0, %t.body ], [ %x.next, %x.body ]
  %x.more = icmp slt i64 %x, 64
  br i1 %x.more, label %x.body, label %x.done

x.body:
  %drive.at = getelementptr inbounds double, ptr %source, i64 %t
  %drive = load double, ptr %drive.at
  %edge.at = getelementptr inbounds double, ptr %a, i64 %x
  store double %drive, ptr %edge.at
  %x.next = add nsw i64 %x, 1
  br label %x.loop

x.done:
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %x.done ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %up = add nsw i64 %i, -1
  %north.at = getelementptr inbounds [64 x double], ptr %a, i64 %up, i64 %j
  %north = load double, ptr %north.at
  %own.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %j
  %own = load double, ptr %own.at
  %sum = fadd double %north, %own
  store double %sum, ptr %own.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %t.next = add nsw i64 %t, 1
  br label %t.loop

t.done:
  ret void
}
