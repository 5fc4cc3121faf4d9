; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Each constant has one spelling.

@zeros = global [2 x { i8, ptr }] [{ i8, ptr } { i8 0, ptr null }, { i8, ptr } zeroinitializer]
@text = global [4 x i8] [i8 92, i8 34, i8 10, i8 -1]
@lanes = global <3 x i16> <i16 9, i16 9, i16 9>
@pointers = global <2 x ptr> splat (ptr @text)
@unknown = global { i1, i1 } { i1 poison, i1 poison }
@mixed = global <{ i1, i1 }> <{ i1 undef, i1 1 }>
@wrapped = global i8 200
@wide = global i128 170141183460469231731687303715884105728
@hex = global i32 u0xFF
@sum = global i32 add (i32 40, i32 2)
@start = global ptr getelementptr inbounds ([4 x i8], ptr @text, i64 0, i64 0)
@ranged = global ptr getelementptr inbounds nuw inrange(-1, 3) (i8, ptr @text, i64 1)
@distance = global i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @sum to i64)) to i32)
@signed = global ptr ptrauth (ptr @f, i32 2, i64 0)
@local = global [2 x ptr] [ptr dso_local_equivalent @f, ptr no_cfi @f]
declare void @f()

; CHECK:      @zeros = global [2 x { i8, ptr }] zeroinitializer
; CHECK-NEXT: @text = global [4 x i8] c"\\\22\0A\FF"
; CHECK-NEXT: @lanes = global <3 x i16> splat (i16 9)
; CHECK-NEXT: @pointers = global <2 x ptr> <ptr @text, ptr @text>
; CHECK-NEXT: @unknown = global { i1, i1 } poison
; CHECK-NEXT: @mixed = global <{ i1, i1 }> <{ i1 undef, i1 true }>
; CHECK-NEXT: @wrapped = global i8 -56
; CHECK-NEXT: @wide = global i128 -170141183460469231731687303715884105728
; CHECK-NEXT: @hex = global i32 255
; CHECK-NEXT: @sum = global i32 42
; CHECK-NEXT: @start = global ptr @text
; CHECK-NEXT: @ranged = global ptr getelementptr inbounds nuw inrange(-1, 3) (i8, ptr @text, i64 1)
; CHECK-NEXT: @distance = global i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @sum to i64)) to i32)
; CHECK-NEXT: @signed = global ptr ptrauth (ptr @f, i32 2)
; CHECK-NEXT: @local = global [2 x ptr] [ptr dso_local_equivalent @f, ptr no_cfi @f]
; CHECK:      declare void @f()
; CHECK-NOT:  {{.}}
