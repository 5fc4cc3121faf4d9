; RUN: opt -disable-output -passes='loop-fusion<force;no-versioning>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; The stride may be zero, and no test is allowed.

; CHECK: Dependencies prevent fusion. {{.*}}subscripts that cannot be split into rows
; CHECK-NOT: Loops fused

define void @f(ptr noalias %a, ptr noalias %b, i64 %n, i64 %stride) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %row = mul nsw i64 %i, %stride
  %a.at = getelementptr inbounds i64, ptr %a, i64 %row
  store i64 %i, ptr %a.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %row2 = mul nsw i64 %j, %stride
  %a.at2 = getelementptr inbounds i64, ptr %a, i64 %row2
  %x = load i64, ptr %a.at2
  %b.at = getelementptr inbounds i64, ptr %b, i64 %j
  store i64 %x, ptr %b.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
