; RUN: opt -S %s | FileCheck %s

; What LLVM 19 writes comes out as it came, so that LLVM 19 can read it again.

; CHECK: define void @f(ptr nocapture readonly %p) #0 {
; CHECK: call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
; CHECK: declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture)
; CHECK: attributes #0 = { argmemonly nounwind }

define void @f(ptr readonly nocapture %p) nounwind argmemonly {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  ret void
}

declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture)
