; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Decimal is used only where six digits give the same bits back.

@short = global [4 x double] [double 1.5, double -0.0, double 1.0e300, double 0.1]
@long = global [3 x double] [double 3.14159265358979, double 0x7FF0000000000000, double 4.9e-324]
@single = global [3 x float] [float 0.25, float 0x3FB99999A0000000, float 0x7FF4000000000000]
@narrow = global { half, bfloat } { half 1.5, bfloat 0xR7FC0 }
@wide = global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xK4000C000000000000000, fp128 0xL00000000000000014000000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }

; CHECK:      @short = global [4 x double] [double 1.500000e+00, double -0.000000e+00, double 1.000000e+300, double 1.000000e-01]
; CHECK-NEXT: @long = global [3 x double] [double 0x400921FB54442D11, double 0x7FF0000000000000, double 4.940660e-324]
; CHECK-NEXT: @single = global [3 x float] [float 2.500000e-01, float 0x3FB99999A0000000, float 0x7FF4000000000000]
; CHECK-NEXT: @narrow = global { half, bfloat } { half 0xH3E00, bfloat 0xR7FC0 }
; CHECK-NEXT: @wide = global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xK4000C000000000000000, fp128 0xL00000000000000014000000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
; CHECK-NOT:  {{.}}
