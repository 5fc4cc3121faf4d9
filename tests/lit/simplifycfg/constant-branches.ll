; RUN: opt -S -passes=simplifycfg %s | FileCheck %s
; One fold leads to the next, and the rest is one block.

define i32 @f() {
entry:
  br i1 true, label %taken, label %skipped
taken:
  br label %join
skipped:
  br label %join
join:
  %way = phi i32 [ 1, %taken ], [ 2, %skipped ]
  switch i32 %way, label %spin [
    i32 1, label %exit
  ]
spin:
  br label %spin
exit:
  ret i32 %way
}
