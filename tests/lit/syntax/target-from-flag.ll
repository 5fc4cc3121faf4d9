; RUN: opt -mtriple=armv7-none-linux-gnueabi -S %s | FileCheck %s

; The flag decides the data layout, and with it the alignments that are left out.

; CHECK: target datalayout = "e-m:e-p:32:32-
; CHECK: load ptr, ptr %p, align 4

define ptr @f(ptr %p) {
  %q = load ptr, ptr %p
  ret ptr %q
}
