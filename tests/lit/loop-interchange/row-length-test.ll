; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. -pass-remarks-analysis=. %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -disable-output -passes='loop-interchange<force;no-versioning>' -da-disable-delinearization-checks -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=TRUSTED
; With an unknown bound, a subscript might run on into the next row.

; CHECK: Loop interchanged with enclosing loop. %j.loop now runs inside %i.loop
; CHECK: The new loops run if {{.*}}%m <= 6{{[34]}}
; TRUSTED: Loop interchanged

define void @f(ptr noalias %a, i32 %n, i32 %m) {
entry:
  %rows = sext i32 %n to i64
  %columns = sext i32 %m to i64
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %columns
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %rows
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds [64 x i64], ptr %a, i64 %i, i64 %j
  %x = load i64, ptr %a.at
  %y = add i64 %x, %j
  %index = add nsw i64 %i, 1
  %index2 = add nsw i64 %j, 1
  %a.at2 = getelementptr inbounds [64 x i64], ptr %a, i64 %index, i64 %index2
  store i64 %y, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
