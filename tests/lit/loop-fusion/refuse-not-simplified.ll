; RUN: opt -disable-output -passes='loop-fusion<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; An indirect branch leaves no place for a preheader.

; CHECK: Loop is not in simplified form.
; CHECK-NOT: Loops fused

define void @f(ptr noalias %a, ptr noalias %b, i64 %n, ptr %target) {
entry:
  indirectbr ptr %target, [ label %first, label %between ]

first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %a.at
  %i.next = add nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %first, label %between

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
