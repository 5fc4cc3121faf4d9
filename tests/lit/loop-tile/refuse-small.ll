; RUN: opt -disable-output -passes='loop-tile' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Both arrays fit in the cache.

; CHECK: Loop not tiled. {{.*}} expects no gain

define void @f(ptr noalias %a, ptr noalias %b) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, 16
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, 16
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %a.at = getelementptr inbounds [64 x double], ptr %a, i64 %j, i64 %i
  %x = load double, ptr %a.at
  %b.at = getelementptr inbounds [64 x double], ptr %b, i64 %i, i64 %j
  store double %x, ptr %b.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
