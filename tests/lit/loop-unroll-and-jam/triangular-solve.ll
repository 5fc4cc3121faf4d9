; RUN: opt -S -passes='loop-unroll-and-jam<force;factor=2>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The second row needs the first one's result, but only in its last iteration. The loop for all
; the earlier ones has both sums and no division.

; CHECK: %i.loop runs 2 iterations at a time; the code after the inner loop is its last iteration
; CHECK: fsub double
; CHECK-NOT: {{fdiv|br }}
; CHECK: fsub double
; CHECK-NEXT: add nsw i64
; CHECK-NEXT: icmp slt
; CHECK-NEXT: br i1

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
  %factor.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %j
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
