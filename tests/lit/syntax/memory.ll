; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Alignments that are left out come from the layout of the target.

target triple = "i686-pc-linux-gnu"

define void @f(ptr %p, i16 %n) {
  %one = alloca { i8, double }
  %many = alloca i64, i16 %n
  %far = alloca i8, i32 1, addrspace(4)
  %d = load volatile double, ptr %p
  store ptr %p, ptr %one
  %seen = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic volatile i32 %seen, ptr %p release, align 8
  %swapped = cmpxchg weak volatile ptr %p, i64 0, i64 1 acq_rel monotonic
  %old = atomicrmw fmax ptr %p, float 1.0 seq_cst
  fence syncscope("agent") seq_cst
  ret void
}

; CHECK:      target datalayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
; CHECK-NEXT: target triple = "i686-pc-linux-gnu"
; CHECK:      define void @f(ptr %p, i16 %n) {
; CHECK-NEXT:   %one = alloca { i8, double }, align 8
; CHECK-NEXT:   %many = alloca i64, i16 %n, align 8
; CHECK-NEXT:   %far = alloca i8, align 1, addrspace(4)
; CHECK-NEXT:   %d = load volatile double, ptr %p, align 4
; CHECK-NEXT:   store ptr %p, ptr %one, align 4
; CHECK-NEXT:   %seen = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4
; CHECK-NEXT:   store atomic volatile i32 %seen, ptr %p release, align 8
; CHECK-NEXT:   %swapped = cmpxchg weak volatile ptr %p, i64 0, i64 1 acq_rel monotonic, align 8
; CHECK-NEXT:   %old = atomicrmw fmax ptr %p, float 1.000000e+00 seq_cst, align 4
; CHECK-NEXT:   fence syncscope("agent") seq_cst
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-NOT:  {{.}}
