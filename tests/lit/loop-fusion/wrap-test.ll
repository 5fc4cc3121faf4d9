; RUN: opt -disable-output -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. -pass-remarks-analysis=. %s 2>&1 \
; RUN:   | FileCheck %s
; The counters may wrap as far as their flags say, so the test rules that out.

; CHECK: Loops fused. %j.loop runs with %i.loop
; CHECK: The new loops run if %n >= 0

define void @f(ptr noalias %a, ptr noalias %b, i32 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp ule i32 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %i.wide = zext i32 %i to i64
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i.wide
  store i32 %i, ptr %a.at
  %i.next = add i32 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i32 [ 0, %i.done ], [ %j.next, %j.body ]
  %j.more = icmp ule i32 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %j.wide = zext i32 %j to i64
  %b.at = getelementptr inbounds i32, ptr %b, i64 %j.wide
  store i32 %j, ptr %b.at
  %j.next = add i32 %j, 1
  br label %j.loop

j.done:
  ret void
}
