; RUN: opt -S -o %t.ll -passes='loop-fusion<force>' -verify-equiv -pass-remarks=. %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: rustopt run %t.ll
; Two short loops over distant values are lined up at their ends, so nothing idles between them.

; CHECK: Loops fused. %k.loop runs with %j.loop

define void @f(ptr noalias %a, ptr noalias %b, i64 %d, i64 %w, i64 %e) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %k.done ]
  %i.more = icmp slt i64 %i, 2
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %d
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %x = sitofp i64 %j to double
  %x.at = getelementptr inbounds [64 x double], ptr %a, i64 %i, i64 %j
  store double %x, ptr %x.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %first = add nsw i64 %i, %w
  br label %k.loop

k.loop:
  %k = phi i64 [ %first, %j.done ], [ %k.next, %k.body ]
  %k.more = icmp slt i64 %k, %e
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %y = sitofp i64 %k to double
  store double %y, ptr %b
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

define i32 @main() {
  %a = alloca [2 x [64 x double]]
  %b = alloca double
  call void @f(ptr %a, ptr %b, i64 3, i64 4000000000000, i64 4000000000003)
  ret i32 0
}
