; RUN: opt -disable-output -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The second loop walks a pointer to its end.

; CHECK: %walk runs with %i.loop

define void @f(ptr noalias %a, ptr noalias %b) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, 100
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %a.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %end = getelementptr inbounds i64, ptr %a, i64 100
  br label %walk

walk:
  %p = phi ptr [ %a, %i.done ], [ %p.next, %walk ]
  %x = load i64, ptr %p
  %y = add i64 %x, 1
  store i64 %y, ptr %p
  %p.next = getelementptr inbounds i64, ptr %p, i64 1
  %more = icmp ne ptr %p.next, %end
  br i1 %more, label %walk, label %exit

exit:
  ret void
}
