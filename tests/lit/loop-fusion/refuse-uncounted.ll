; RUN: opt -disable-output -passes='loop-fusion<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; The first counter doubles.

; CHECK: Loop has unknown trip count. {{.*}} does not compare a counter
; CHECK-NOT: Loops fused

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %double

double:
  %i = phi i64 [ 1, %entry ], [ %i.next, %double ]
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %a.at
  %i.next = shl i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %double, label %between

between:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %between ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %a.at2 = getelementptr inbounds i64, ptr %a, i64 %j
  %x = load i64, ptr %a.at2
  %b.at = getelementptr inbounds i64, ptr %b, i64 %j
  store i64 %x, ptr %b.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
