; RUN: opt -S -passes=mem2reg %s | FileCheck %s
; Hints about the slot go, and the promise about the loaded value stays.

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.assume(i1)

define ptr @f(ptr %p) {
  %slot = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 4), "nonnull"(ptr %slot) ]
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot, !nonnull !0, !noundef !0
  ret ptr %q
}

!0 = !{}
