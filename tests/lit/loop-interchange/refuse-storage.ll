; RUN: opt -disable-output -passes='loop-interchange<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; A strip of accumulators as wide as these would take too much stack.

; CHECK: Only inner loops {{.*}} would take too much stack

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %sum = phi <64 x double> [ zeroinitializer, %j.body ], [ %sum.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds <64 x double>, ptr %a, i64 %i
  %x = load <64 x double>, ptr %a.at
  %sum.next = fadd <64 x double> %sum, %x
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %b.at = getelementptr inbounds <64 x double>, ptr %b, i64 %j
  store <64 x double> %sum, ptr %b.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
