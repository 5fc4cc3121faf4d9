; RUN: opt -disable-output -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; A memset touches the bytes that its length says.

; CHECK: Loops fused. %j.loop runs with %i.loop

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %row = getelementptr inbounds [64 x i8], ptr %a, i64 %i
  call void @llvm.memset.p0.i64(ptr %row, i8 1, i64 64, i1 false)
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %a.at = getelementptr inbounds [64 x i8], ptr %a, i64 %j, i64 5
  %x = load i8, ptr %a.at
  %b.at = getelementptr inbounds i8, ptr %b, i64 %j
  store i8 %x, ptr %b.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
