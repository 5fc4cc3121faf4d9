; RUN: opt -disable-output -passes='loop-interchange<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Each nest needs 64 KiB of temporaries, and the function has room for four.

; CHECK-COUNT-4: Loop interchanged
; CHECK: %sum5{{.*}} would take too much stack

define void @f(ptr noalias %a, ptr noalias %b) {
before1:
  br label %j1.loop

j1.loop:
  %j1 = phi i64 [ 0, %before1 ], [ %j1.next, %i1.done ]
  br label %i1.loop

i1.loop:
  %i1 = phi i64 [ 0, %j1.loop ], [ %i1.next, %i1.loop ]
  %sum1 = phi <16 x double> [ zeroinitializer, %j1.loop ], [ %sum1.next, %i1.loop ]
  %a1.at = getelementptr inbounds <16 x double>, ptr %a, i64 %i1
  %x1 = load <16 x double>, ptr %a1.at
  %sum1.next = fadd <16 x double> %sum1, %x1
  %i1.next = add nsw i64 %i1, 1
  %i1.more = icmp slt i64 %i1.next, 4096
  br i1 %i1.more, label %i1.loop, label %i1.done

i1.done:
  %short1 = fptrunc <16 x double> %sum1.next to <16 x float>
  %b1.at = getelementptr inbounds <16 x float>, ptr %b, i64 %j1
  store <16 x float> %short1, ptr %b1.at
  %j1.next = add nsw i64 %j1, 1
  %j1.more = icmp slt i64 %j1.next, 4096
  br i1 %j1.more, label %j1.loop, label %before2

before2:
  br label %j2.loop

j2.loop:
  %j2 = phi i64 [ 0, %before2 ], [ %j2.next, %i2.done ]
  br label %i2.loop

i2.loop:
  %i2 = phi i64 [ 0, %j2.loop ], [ %i2.next, %i2.loop ]
  %sum2 = phi <16 x double> [ zeroinitializer, %j2.loop ], [ %sum2.next, %i2.loop ]
  %a2.at = getelementptr inbounds <16 x double>, ptr %a, i64 %i2
  %x2 = load <16 x double>, ptr %a2.at
  %sum2.next = fadd <16 x double> %sum2, %x2
  %i2.next = add nsw i64 %i2, 1
  %i2.more = icmp slt i64 %i2.next, 4096
  br i1 %i2.more, label %i2.loop, label %i2.done

i2.done:
  %short2 = fptrunc <16 x double> %sum2.next to <16 x float>
  %b2.at = getelementptr inbounds <16 x float>, ptr %b, i64 %j2
  store <16 x float> %short2, ptr %b2.at
  %j2.next = add nsw i64 %j2, 1
  %j2.more = icmp slt i64 %j2.next, 4096
  br i1 %j2.more, label %j2.loop, label %before3

before3:
  br label %j3.loop

j3.loop:
  %j3 = phi i64 [ 0, %before3 ], [ %j3.next, %i3.done ]
  br label %i3.loop

i3.loop:
  %i3 = phi i64 [ 0, %j3.loop ], [ %i3.next, %i3.loop ]
  %sum3 = phi <16 x double> [ zeroinitializer, %j3.loop ], [ %sum3.next, %i3.loop ]
  %a3.at = getelementptr inbounds <16 x double>, ptr %a, i64 %i3
  %x3 = load <16 x double>, ptr %a3.at
  %sum3.next = fadd <16 x double> %sum3, %x3
  %i3.next = add nsw i64 %i3, 1
  %i3.more = icmp slt i64 %i3.next, 4096
  br i1 %i3.more, label %i3.loop, label %i3.done

i3.done:
  %short3 = fptrunc <16 x double> %sum3.next to <16 x float>
  %b3.at = getelementptr inbounds <16 x float>, ptr %b, i64 %j3
  store <16 x float> %short3, ptr %b3.at
  %j3.next = add nsw i64 %j3, 1
  %j3.more = icmp slt i64 %j3.next, 4096
  br i1 %j3.more, label %j3.loop, label %before4

before4:
  br label %j4.loop

j4.loop:
  %j4 = phi i64 [ 0, %before4 ], [ %j4.next, %i4.done ]
  br label %i4.loop

i4.loop:
  %i4 = phi i64 [ 0, %j4.loop ], [ %i4.next, %i4.loop ]
  %sum4 = phi <16 x double> [ zeroinitializer, %j4.loop ], [ %sum4.next, %i4.loop ]
  %a4.at = getelementptr inbounds <16 x double>, ptr %a, i64 %i4
  %x4 = load <16 x double>, ptr %a4.at
  %sum4.next = fadd <16 x double> %sum4, %x4
  %i4.next = add nsw i64 %i4, 1
  %i4.more = icmp slt i64 %i4.next, 4096
  br i1 %i4.more, label %i4.loop, label %i4.done

i4.done:
  %short4 = fptrunc <16 x double> %sum4.next to <16 x float>
  %b4.at = getelementptr inbounds <16 x float>, ptr %b, i64 %j4
  store <16 x float> %short4, ptr %b4.at
  %j4.next = add nsw i64 %j4, 1
  %j4.more = icmp slt i64 %j4.next, 4096
  br i1 %j4.more, label %j4.loop, label %before5

before5:
  br label %j5.loop

j5.loop:
  %j5 = phi i64 [ 0, %before5 ], [ %j5.next, %i5.done ]
  br label %i5.loop

i5.loop:
  %i5 = phi i64 [ 0, %j5.loop ], [ %i5.next, %i5.loop ]
  %sum5 = phi <16 x double> [ zeroinitializer, %j5.loop ], [ %sum5.next, %i5.loop ]
  %a5.at = getelementptr inbounds <16 x double>, ptr %a, i64 %i5
  %x5 = load <16 x double>, ptr %a5.at
  %sum5.next = fadd <16 x double> %sum5, %x5
  %i5.next = add nsw i64 %i5, 1
  %i5.more = icmp slt i64 %i5.next, 4096
  br i1 %i5.more, label %i5.loop, label %i5.done

i5.done:
  %short5 = fptrunc <16 x double> %sum5.next to <16 x float>
  %b5.at = getelementptr inbounds <16 x float>, ptr %b, i64 %j5
  store <16 x float> %short5, ptr %b5.at
  %j5.next = add nsw i64 %j5, 1
  %j5.more = icmp slt i64 %j5.next, 4096
  br i1 %j5.more, label %j5.loop, label %before6

before6:
  ret void
}
