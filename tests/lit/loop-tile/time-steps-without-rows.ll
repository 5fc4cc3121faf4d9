; RUN: opt -disable-output -passes='loop-tile<force;size=2>' -verify-equiv -pass-remarks=. -pass-remarks-analysis=. %s 2>&1 \
; RUN:   | FileCheck %s
; With %n far below 1, a loop from the code before the sweep to the code after it would idle for ever.

; CHECK: %t.loop runs in strips of 2 inside %i.loop
; CHECK: The new loops run if {{.*}}%n >= 0

define void @f(ptr noalias %a, i64 %steps, i64 %n) {
entry:
  br label %t.loop

t.loop:
  %t = phi i64 [ 0, %entry ], [ %t.next, %i.done ]
  %t.more = icmp slt i64 %t, %steps
  br i1 %t.more, label %t.body, label %t.done

t.body:
  %time = sitofp i64 %t to double
  store double %time, ptr %a
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %t.body ], [ %i.next, %j.done ]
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
  store double %time, ptr @clock
  %t.next = add nsw i64 %t, 1
  br label %t.loop

t.done:
  ret void
}

@clock = global double 0.0
