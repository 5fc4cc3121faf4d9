; RUN: opt -S -passes=simplifycfg %s | FileCheck %s
; Cases that go to the default or cannot happen are dropped, with their phi entries.

define i32 @f(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %join
    i32 2, label %impossible
    i32 3, label %triple
  ]
impossible:
  unreachable
triple:
  %product = mul i32 %x, 3
  br label %join
join:
  %result = phi i32 [ 0, %entry ], [ 0, %entry ], [ %product, %triple ]
  ret i32 %result
}
