; RUN: opt -disable-output -passes='loop-distribute<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Each statement feeds the other.

; CHECK: loop not distributed. {{.*}} touch the same bytes

define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  %x = load i64, ptr %a.at
  %index = add nsw i64 %i, 1
  %b.at = getelementptr inbounds i64, ptr %b, i64 %index
  store i64 %x, ptr %b.at
  %b.at2 = getelementptr inbounds i64, ptr %b, i64 %i
  %y = load i64, ptr %b.at2
  %index2 = add nsw i64 %i, 1
  %a.at2 = getelementptr inbounds i64, ptr %a, i64 %index2
  store i64 %y, ptr %a.at2
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}
