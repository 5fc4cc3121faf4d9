; RUN: opt -S -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; The test and the new addresses follow the data layout.

; CHECK: Loops fused. %j.loop runs with %i.loop
; CHECK-LABEL: define
; CHECK: icmp ule i64 {{.*}}, 4294967296
; CHECK: getelementptr inbounds i32, ptr %a, i32

target datalayout = "e-p:32:32"

define void @f(ptr %a, ptr %b, i32 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i32 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %i, ptr %a.at
  %i.next = add nsw i32 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i32 [ 0, %i.done ], [ %j.next, %j.body ]
  %j.more = icmp slt i32 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %b.at = getelementptr inbounds i32, ptr %b, i32 %j
  store i32 %j, ptr %b.at
  %j.next = add nsw i32 %j, 1
  br label %j.loop

j.done:
  ret void
}
