; RUN: opt -passes='mem2reg,print<loops>' -S %s 2>&1 | FileCheck %s --implicit-check-not=note:
; RUN: opt -passes=verify -S %s 2>&1 | FileCheck %s --check-prefix=QUIET --implicit-check-not=note:

; CHECK: Loop info for function 'slot':
; CHECK: note: skipped function 'slot' and 1 more, {{.*}} -Xclang -disable-O0-optnone
; CHECK: alloca
; QUIET: alloca

define i32 @slot(i32 %x) noinline optnone {
entry:
  %p = alloca i32
  store i32 %x, ptr %p
  %y = load i32, ptr %p
  ret i32 %y
}

define i32 @other(i32 %x) noinline optnone {
entry:
  %p = alloca i32
  store i32 %x, ptr %p
  %y = load i32, ptr %p
  ret i32 %y
}
