; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; A solve by rows of a matrix that is stored by columns becomes one by columns.

; CHECK: %i.loop now runs inside %j.loop, with its scalars expanded; the code after the inner loop is its last iteration

define void @f(ptr noalias %a, ptr noalias %x, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %start.at = getelementptr inbounds double, ptr %x, i64 %i
  %start = load double, ptr %start.at
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %rest = phi double [ %start, %i.body ], [ %rest.next, %j.body ]
  %j.more = icmp slt i64 %j, %i
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %factor.at = getelementptr inbounds [64 x double], ptr %a, i64 %j, i64 %i
  %factor = load double, ptr %factor.at
  %known.at = getelementptr inbounds double, ptr %x, i64 %j
  %known = load double, ptr %known.at
  %product = fmul double %factor, %known
  %rest.next = fsub double %rest, %product
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %pivot.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %i
  %pivot = load double, ptr %pivot.at
  %solved = fdiv double %rest, %pivot
  store double %solved, ptr %start.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
