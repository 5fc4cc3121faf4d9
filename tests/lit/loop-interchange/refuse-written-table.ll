; RUN: opt -disable-output -passes='loop-interchange<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; With neither noalias nor type tags, a store to a row may change the table.

; CHECK: Cannot interchange loops due to dependences. {{.*}} may overlap

define void @f(ptr %table, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %slot = getelementptr inbounds ptr, ptr %table, i64 %i
  %row = load ptr, ptr %slot
  %old.at = getelementptr inbounds double, ptr %row, i64 %j
  %old = load double, ptr %old.at
  %twice = fadd double %old, %old
  %step = sitofp i64 %i to double
  %new = fadd double %twice, %step
  store double %new, ptr %old.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
