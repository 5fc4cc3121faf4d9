; RUN: opt -disable-output -passes='loop-interchange<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Large coprime strides exhaust the integer test, which then refuses.

; CHECK: Cannot interchange {{.*}} within the integer test's budget

define void @f(ptr %a) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, 400
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, 400
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %row = mul nsw i64 %i, 1000003
  %row2 = mul nsw i64 %j, 999331
  %index = add nsw i64 %row, %row2
  %a.at = getelementptr inbounds i8, ptr %a, i64 %index
  %x = load i8, ptr %a.at
  %row3 = mul nsw i64 %i, 1200007
  %row4 = mul nsw i64 %j, 899981
  %index2 = add nsw i64 %row3, %row4
  %index3 = add nsw i64 %index2, 1
  %a.at2 = getelementptr inbounds i8, ptr %a, i64 %index3
  store i8 %x, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
