; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Attributes are sorted, and those of functions are gathered into groups.

%pair = type { i8, i8 }
declare void @a() "z"="1" willreturn #7 nounwind
declare void @b() nounwind willreturn #7 "z"="1"
declare range(i8 0,9) zeroext i8 @c(ptr align(4) byval(%pair) dereferenceable(2) noalias, ptr initializes((0,1),(4,8)) captures(address,ret:address,provenance), float nofpclass(nan inf)) #3
declare ptr @d(i64, i64) allocsize(0, 1) allockind("alloc,zeroed") vscale_range(1, 16) alignstack(8) uwtable(sync)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

attributes #3 = { memory(read,argmem:readwrite) align=16 }
attributes #7 = { "a" cold }
attributes #9 = { noinline }

; CHECK:      %pair = type { i8, i8 }
; CHECK:      ; Function Attrs: cold nounwind willreturn
; CHECK-NEXT: declare void @a() #0
; CHECK:      ; Function Attrs: cold nounwind willreturn
; CHECK-NEXT: declare void @b() #0
; CHECK:      ; Function Attrs: memory(read, argmem: readwrite)
; CHECK-NEXT: declare zeroext range(i8 0, 9) i8 @c(ptr noalias byval(%pair) align 4 dereferenceable(2), ptr captures(address, ret: address, provenance) initializes((0, 1), (4, 8)), float nofpclass(nan inf)) #1 align 16
; CHECK:      ; Function Attrs: allockind("alloc,zeroed") allocsize(0,1) alignstack(8) uwtable(sync) vscale_range(1,16)
; CHECK-NEXT: declare ptr @d(i64, i64) #2
; CHECK:      ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
; CHECK-NEXT: declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #3
; CHECK:      attributes #0 = { cold nounwind willreturn "a" "z"="1" }
; CHECK-NEXT: attributes #1 = { memory(read, argmem: readwrite) }
; CHECK-NEXT: attributes #2 = { allockind("alloc,zeroed") allocsize(0,1) alignstack=8 uwtable(sync) vscale_range(1,16) }
; CHECK-NEXT: attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; CHECK-NOT:  {{.}}
