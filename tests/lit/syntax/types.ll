; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Named types are printed in the order of their first use, and only if they have one.

%unused = type { i1 }
%inner = type <{ i8, <4 x half> }>
%3 = type { %inner, [2 x %"odd name"] }
%"odd name" = type { ptr addrspace(3), x86_fp80 }
%hidden = type opaque
%word = type i16
@a = external global %hidden
@b = external global %3
@c = external global { %word, {}, <{}> }
declare <vscale x 2 x i64> @f(target("spirv.Image", float, 1, 0), i129, bfloat, ppc_fp128)

; CHECK:      %0 = type { %inner, [2 x %"odd name"] }
; CHECK-NEXT: %hidden = type opaque
; CHECK-NEXT: %inner = type <{ i8, <4 x half> }>
; CHECK-NEXT: %"odd name" = type { ptr addrspace(3), x86_fp80 }
; CHECK:      @a = external global %hidden
; CHECK-NEXT: @b = external global %0
; CHECK-NEXT: @c = external global { i16, {}, <{}> }
; CHECK:      declare <vscale x 2 x i64> @f(target("spirv.Image", float, 1, 0), i129, bfloat, ppc_fp128)
; CHECK-NOT:  {{.}}
