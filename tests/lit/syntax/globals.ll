; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Every property of a global is kept, and put in opt's order.

module asm ".text\0A.p2align 4"
$shared = comdat largest
$own = comdat any
$unused = comdat any
@full = dso_local protected thread_local(localexec) unnamed_addr addrspace(2) externally_initialized global i32 1, align 16, comdat($shared), section ".mine", partition "part", code_model "large", no_sanitize_address, !note !0 #0
@own = linkonce_odr dllexport constant i8 1, comdat
@maybe = extern_weak global i64
@5 = private global ptr @"needs quotes\01"
@"needs quotes\01" = internal dso_local global ptr @5
@chosen = weak ifunc void (), ptr @resolver
@second = hidden alias i8, getelementptr (i8, ptr @own, i64 1)

define internal cc 8 noundef ptr @resolver() local_unnamed_addr align 32 section ".code" gc "shadow-stack" prefix i32 7 prologue i8 -112 {
  ret ptr null
}

declare !note !0 x86_stdcallcc void @outside(i32 %dropped, ...)

attributes #0 = { "bss-section"="zeros" }
!0 = !{}

; CHECK:      module asm ".text"
; CHECK-NEXT: module asm ".p2align 4"
; CHECK:      $shared = comdat largest
; CHECK:      $own = comdat any
; CHECK:      @full = protected thread_local(localexec) unnamed_addr addrspace(2) externally_initialized global i32 1, section ".mine", partition "part", code_model "large", no_sanitize_address, comdat($shared), align 16, !note !0 #0
; CHECK-NEXT: @own = linkonce_odr dllexport constant i8 1, comdat
; CHECK-NEXT: @maybe = extern_weak global i64
; CHECK-NEXT: @0 = private global ptr @"needs quotes\01"
; CHECK-NEXT: @"needs quotes\01" = internal global ptr @0
; CHECK:      @second = hidden alias i8, getelementptr (i8, ptr @own, i64 1)
; CHECK:      @chosen = weak ifunc void (), ptr @resolver
; CHECK:      define internal fastcc noundef ptr @resolver() local_unnamed_addr section ".code" align 32 gc "shadow-stack" prefix i32 7 prologue i8 -112 {
; CHECK-NEXT:   ret ptr null
; CHECK-NEXT: }
; CHECK:      declare !note !0 x86_stdcallcc void @outside(i32, ...)
; CHECK:      attributes #0 = { "bss-section"="zeros" }
; CHECK:      !0 = !{}
; CHECK-NOT:  {{.}}
