; void scale_and_shift(int *restrict a, int *restrict b) {
;   for (long i = 0; i < 1000; i++) a[i] *= 2;
;   for (long j = 0; j < 1000; j++) b[j] = a[j] + 1;
; }

define void @scale_and_shift(ptr noalias %a, ptr noalias %b) {
entry:
  br label %scale

scale:
  %i = phi i64 [ 0, %entry ], [ %i.next, %scale ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %old = load i32, ptr %a.i
  %doubled = shl nsw i32 %old, 1
  store i32 %doubled, ptr %a.i
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 1000
  br i1 %i.more, label %scale, label %shift

shift:
  %j = phi i64 [ 0, %scale ], [ %j.next, %shift ]
  %a.j = getelementptr inbounds i32, ptr %a, i64 %j
  %scaled = load i32, ptr %a.j
  %shifted = add nsw i32 %scaled, 1
  %b.j = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %shifted, ptr %b.j
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 1000
  br i1 %j.more, label %shift, label %exit

exit:
  ret void
}
