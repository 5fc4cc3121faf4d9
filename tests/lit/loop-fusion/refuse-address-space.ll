; RUN: opt -disable-output -passes='loop-fusion<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Addresses in other spaces are not compared.

; CHECK: Dependencies prevent fusion. {{.*}}may overlap; noalias pointers
; CHECK-NOT: Loops fused

define void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %a.at = getelementptr inbounds i64, ptr addrspace(1) %a, i64 %i
  store i64 %i, ptr addrspace(1) %a.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.done ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %b.at = getelementptr inbounds i64, ptr addrspace(1) %b, i64 %j
  store i64 %j, ptr addrspace(1) %b.at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}
