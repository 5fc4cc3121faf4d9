; RUN: opt -disable-output -passes='loop-interchange<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Keeping the greater of the old sum and the new one is neither a sum nor a maximum.

; CHECK: Only inner loops with {{.*}} would be used out of order

define i8 @f(ptr %a) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %outer = phi i8 [ 0, %entry ], [ %sum, %i.done ]
  %j.more = icmp slt i64 %j, 64
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %join ]
  %sum = phi i8 [ %outer, %j.body ], [ %kept, %join ]
  %i.more = icmp slt i64 %i, 64
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds [64 x i8], ptr %a, i64 %i, i64 %j
  %x = load i8, ptr %a.at
  %added = add i8 %sum, %x
  %grew = icmp ugt i8 %added, %sum
  br i1 %grew, label %take, label %join

take:
  br label %join

join:
  %kept = phi i8 [ %added, %take ], [ %sum, %i.body ]
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret i8 %outer
}
