; RUN: opt -disable-output -passes='loop-distribute<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; The value after the loop is a product of more factors than a polynomial holds.

; CHECK: loop not distributed. {{.*}} might not fit

define i64 @f(ptr noalias %a, ptr noalias %b, i64 %n, i64 %x) {
entry:
  %n2 = mul nsw i64 %n, %n
  %n3 = mul nsw i64 %n2, %n
  %x2 = mul i64 %x, %x
  %x4 = mul i64 %x2, %x2
  %x6 = mul i64 %x4, %x2
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %sum = phi i64 [ 0, %entry ], [ %sum.next, %i.body ]
  %i.more = icmp slt i64 %i, %n3
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %sum.next = add i64 %sum, %x6
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 1, ptr %a.at
  %b.at = getelementptr inbounds i64, ptr %b, i64 %i
  store i64 2, ptr %b.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret i64 %sum
}
