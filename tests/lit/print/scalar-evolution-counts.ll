; RUN: opt -disable-output -passes='print<scalar-evolution>' %s 2>&1 | FileCheck %s
; A loop has a count only if its counter cannot jump the limit.

; CHECK-LABEL: Classifying expressions for: @unguarded
; CHECK: Loop %loop: backedge-taken count is (0 smax %n)
; CHECK-NEXT: constant max backedge-taken count is i32 2147483647
define void @unguarded(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %test = icmp slt i32 %i, %n
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop

exit:
  ret void
}

; CHECK-LABEL: Classifying expressions for: @assumed
; CHECK: Loop %loop: backedge-taken count is %n
define void @assumed(i32 %m, i32 %n, i32 %s) {
entry:
  %big = icmp sgt i32 %n, 3
  call void @llvm.assume(i1 %big)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %test = icmp slt i32 %i, %n
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop

exit:
  ret void
}

; CHECK-LABEL: Classifying expressions for: @rounds_up
; CHECK: Loop %loop: backedge-taken count is i32 4
define void @rounds_up(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %test = icmp sle i32 %i, 9
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add i32 %i, 3
  br label %loop

exit:
  ret void
}

; CHECK-LABEL: Classifying expressions for: @vector_body
; CHECK: Loop %loop: backedge-taken count is ((-4 + (4 * (%n /u 4))<nuw>) /u 4)
define void @vector_body(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 4, %entry ], [ %next, %body ]
  %whole = and i32 %n, -4
  %test = icmp ne i32 %i, %whole
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add i32 %i, 4
  br label %loop

exit:
  ret void
}

; CHECK-LABEL: Classifying expressions for: @may_jump_limit
; CHECK: Unpredictable backedge-taken count
define void @may_jump_limit(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %m, %entry ], [ %next, %body ]
  %test = icmp slt i32 %i, %n
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add i32 %i, 2
  br label %loop

exit:
  ret void
}

; CHECK-LABEL: Classifying expressions for: @misses_limit
; CHECK: Unpredictable backedge-taken count
define void @misses_limit(i32 %m, i32 %n, i32 %s) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %test = icmp ne i32 %i, 7
  br i1 %test, label %body, label %exit

body:
  call void @work()
  %next = add i32 %i, 2
  br label %loop

exit:
  ret void
}

declare void @work()
declare void @llvm.assume(i1)
