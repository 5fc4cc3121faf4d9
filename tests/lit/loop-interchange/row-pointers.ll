; RUN: opt -disable-output -passes='loop-interchange<force>' -verify-equiv -pass-remarks=. -pass-remarks-analysis=. %s 2>&1 \
; RUN:   | FileCheck %s
; The test goes through the table. main's second call has rows that overlap, and needs the fallback.

; CHECK: %j.loop now runs inside %i.loop
; CHECK: The new loops run if {{.*}}the rows of %table ascend

define void @f(ptr noalias %table, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %slot = getelementptr inbounds ptr, ptr %table, i64 %i
  %row = load ptr, ptr %slot
  %old.at = getelementptr inbounds double, ptr %row, i64 %j
  %old = load double, ptr %old.at
  %twice = fadd double %old, %old
  %step = sitofp i64 %i to double
  %new = fadd double %twice, %step
  store double %new, ptr %old.at
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}

@cells = global [9 x double] zeroinitializer
@apart = constant [3 x ptr] [
  ptr getelementptr (double, ptr @cells, i64 0),
  ptr getelementptr (double, ptr @cells, i64 3),
  ptr getelementptr (double, ptr @cells, i64 6)
]
@overlapping = constant [3 x ptr] [
  ptr getelementptr (double, ptr @cells, i64 0),
  ptr getelementptr (double, ptr @cells, i64 1),
  ptr getelementptr (double, ptr @cells, i64 2)
]

define i32 @main() {
  call void @f(ptr @apart, i64 3)
  call void @f(ptr @overlapping, i64 3)
  ret i32 0
}
