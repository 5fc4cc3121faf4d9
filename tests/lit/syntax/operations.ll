; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Flags come out in opt's order, and unnamed values are numbered afresh.

define void @f(i32, i32 %7, float %x, <2 x i32> %v, { i8, [2 x i16] } %s, ptr %p) {
  add nsw nuw i32 %0, %7
  %20 = lshr exact i32 %9, 2
  %"two words" = or disjoint i32 %20, 1
  %n = zext nneg i32 %0 to i64
  %c = icmp samesign ult i32 %0, 5
  %all = fmul afn contract arcp nsz ninf nnan reassoc float %x, %x
  %some = fneg nsz nnan float %x
  %o = fcmp ninf uno float %x, 0.0
  %pick = select nsz i1 %c, float %x, float %all
  %spread = getelementptr nuw nusw i8, ptr %p, <2 x i32> %v
  %lane = extractelement <2 x i32> %v, i8 1
  %put = insertelement <2 x i32> %v, i32 %lane, i64 0
  %same = shufflevector <2 x i32> %v, <2 x i32> poison, <3 x i32> splat (i32 1)
  %gaps = shufflevector <2 x i32> %v, <2 x i32> %put, <2 x i32> <i32 undef, i32 3>
  %member = extractvalue { i8, [2 x i16] } %s, 1, 0
  %whole = insertvalue { i8, [2 x i16] } %s, i16 %member, 1, 1
  %arg = va_arg ptr %p, double
  %frozen = freeze i1 %o
  ret void
}

; CHECK:      define void @f(i32 %0, i32 %1, float %x, <2 x i32> %v, { i8, [2 x i16] } %s, ptr %p) {
; CHECK-NEXT:   %3 = add nuw nsw i32 %0, %1
; CHECK-NEXT:   %4 = lshr exact i32 %3, 2
; CHECK-NEXT:   %"two words" = or disjoint i32 %4, 1
; CHECK-NEXT:   %n = zext nneg i32 %0 to i64
; CHECK-NEXT:   %c = icmp samesign ult i32 %0, 5
; CHECK-NEXT:   %all = fmul fast float %x, %x
; CHECK-NEXT:   %some = fneg nnan nsz float %x
; CHECK-NEXT:   %o = fcmp ninf uno float %x, 0.000000e+00
; CHECK-NEXT:   %pick = select nsz i1 %c, float %x, float %all
; CHECK-NEXT:   %spread = getelementptr nusw nuw i8, ptr %p, <2 x i32> %v
; CHECK-NEXT:   %lane = extractelement <2 x i32> %v, i8 1
; CHECK-NEXT:   %put = insertelement <2 x i32> %v, i32 %lane, i64 0
; CHECK-NEXT:   %same = shufflevector <2 x i32> %v, <2 x i32> poison, <3 x i32> <i32 1, i32 1, i32 1>
; CHECK-NEXT:   %gaps = shufflevector <2 x i32> %v, <2 x i32> %put, <2 x i32> <i32 poison, i32 3>
; CHECK-NEXT:   %member = extractvalue { i8, [2 x i16] } %s, 1, 0
; CHECK-NEXT:   %whole = insertvalue { i8, [2 x i16] } %s, i16 %member, 1, 1
; CHECK-NEXT:   %arg = va_arg ptr %p, double
; CHECK-NEXT:   %frozen = freeze i1 %o
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-NOT:  {{.}}
