; RUN: opt -S -passes=simplifycfg %s | FileCheck %s
; One empty arm must stay, so that the phi can tell the two apart.

define i32 @f(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %result = phi i32 [ 1, %left ], [ 2, %right ]
  ret i32 %result
}
