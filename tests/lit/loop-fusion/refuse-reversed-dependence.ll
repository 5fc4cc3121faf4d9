; RUN: opt -disable-output -passes='loop-fusion<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Every iteration of the second loop needs the last one of the first.

; CHECK: Dependencies prevent fusion. {{.*}}`store i64 %i, ptr %a.at{{.*}}` and `%x = load {{.*}}` touch the same bytes in iterations that would change order
; CHECK-NOT: Loops fused

define void @f(ptr noalias %a, ptr noalias %b) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, 100
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %a.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, 100
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %a.at2 = getelementptr inbounds i64, ptr %a, i64 99
  %x = load i64, ptr %a.at2
  %b.at = getelementptr inbounds i64, ptr %b, i64 %j
  store i64 %x, ptr %b.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
