; RUN: opt -disable-output -passes='loop-opt<force;size=2>' -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Hardly two pairs of stores lie the same distance apart, so each pair takes a proof of its own.

; CHECK: the proofs for this region have used up their budget

define void @f(ptr noalias %a) {
entry:
  br label %f.loop

f.loop:
  %f = phi i64 [ 0, %entry ], [ %f.next, %g.done ]
  %f.more = icmp slt i64 %f, 4
  br i1 %f.more, label %f.body, label %f.done

f.body:
  br label %g.loop

g.loop:
  %g = phi i64 [ 0, %f.body ], [ %g.next, %h.done ]
  %g.more = icmp slt i64 %g, 4
  br i1 %g.more, label %g.body, label %g.done

g.body:
  br label %h.loop

h.loop:
  %h = phi i64 [ 0, %g.body ], [ %h.next, %i.done ]
  %h.more = icmp slt i64 %h, 4
  br i1 %h.more, label %h.body, label %h.done

h.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %h.body ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, 4
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %k.done ]
  %j.more = icmp slt i64 %j, 4
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %j.body ], [ %k.next, %k.body ]
  %k.more = icmp slt i64 %k, 4
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %cell = getelementptr inbounds [4 x [4 x [4 x [4 x [4 x i8]]]]], ptr %a, i64 %f, i64 %g, i64 %h, i64 %i, i64 %j, i64 %k
  %at0 = getelementptr inbounds [4096 x i8], ptr %cell, i64 0
  store i8 0, ptr %at0
  %at1 = getelementptr inbounds [4096 x i8], ptr %cell, i64 1
  store i8 0, ptr %at1
  %at2 = getelementptr inbounds [4096 x i8], ptr %cell, i64 8
  store i8 0, ptr %at2
  %at3 = getelementptr inbounds [4096 x i8], ptr %cell, i64 27
  store i8 0, ptr %at3
  %at4 = getelementptr inbounds [4096 x i8], ptr %cell, i64 64
  store i8 0, ptr %at4
  %at5 = getelementptr inbounds [4096 x i8], ptr %cell, i64 125
  store i8 0, ptr %at5
  %at6 = getelementptr inbounds [4096 x i8], ptr %cell, i64 216
  store i8 0, ptr %at6
  %at7 = getelementptr inbounds [4096 x i8], ptr %cell, i64 343
  store i8 0, ptr %at7
  %at8 = getelementptr inbounds [4096 x i8], ptr %cell, i64 512
  store i8 0, ptr %at8
  %at9 = getelementptr inbounds [4096 x i8], ptr %cell, i64 729
  store i8 0, ptr %at9
  %at10 = getelementptr inbounds [4096 x i8], ptr %cell, i64 1000
  store i8 0, ptr %at10
  %at11 = getelementptr inbounds [4096 x i8], ptr %cell, i64 1331
  store i8 0, ptr %at11
  %at12 = getelementptr inbounds [4096 x i8], ptr %cell, i64 1728
  store i8 0, ptr %at12
  %at13 = getelementptr inbounds [4096 x i8], ptr %cell, i64 2197
  store i8 0, ptr %at13
  %at14 = getelementptr inbounds [4096 x i8], ptr %cell, i64 2744
  store i8 0, ptr %at14
  %at15 = getelementptr inbounds [4096 x i8], ptr %cell, i64 3375
  store i8 0, ptr %at15
  %at16 = getelementptr inbounds [4096 x i8], ptr %cell, i64 4096
  store i8 0, ptr %at16
  %at17 = getelementptr inbounds [4096 x i8], ptr %cell, i64 4913
  store i8 0, ptr %at17
  %at18 = getelementptr inbounds [4096 x i8], ptr %cell, i64 5832
  store i8 0, ptr %at18
  %at19 = getelementptr inbounds [4096 x i8], ptr %cell, i64 6859
  store i8 0, ptr %at19
  %at20 = getelementptr inbounds [4096 x i8], ptr %cell, i64 8000
  store i8 0, ptr %at20
  %at21 = getelementptr inbounds [4096 x i8], ptr %cell, i64 9261
  store i8 0, ptr %at21
  %at22 = getelementptr inbounds [4096 x i8], ptr %cell, i64 10648
  store i8 0, ptr %at22
  %at23 = getelementptr inbounds [4096 x i8], ptr %cell, i64 12167
  store i8 0, ptr %at23
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %h.next = add nsw i64 %h, 1
  br label %h.loop

h.done:
  %g.next = add nsw i64 %g, 1
  br label %g.loop

g.done:
  %f.next = add nsw i64 %f, 1
  br label %f.loop

f.done:
  ret void
}
