; RUN: opt -S -passes='early-cse' %s | FileCheck %s
; A load is reused only if nothing in between may write it.

; CHECK-LABEL: @other_object(
; CHECK: add i32 %x, %x
define i32 @other_object(ptr noalias %p, ptr %q) {
entry:
  %x = load i32, ptr %p
  store i32 0, ptr %q
  %y = load i32, ptr %p
  %z = add i32 %x, %y
  ret i32 %z
}

; CHECK-LABEL: @may_alias(
; CHECK: add i32 %x, %y
define i32 @may_alias(ptr %p, ptr %q) {
entry:
  %x = load i32, ptr %p
  store i32 0, ptr %q
  %y = load i32, ptr %p
  %z = add i32 %x, %y
  ret i32 %z
}

; CHECK-LABEL: @volatile_loads(
; CHECK: add i32 %x, %y
define i32 @volatile_loads(ptr %p) {
entry:
  %x = load volatile i32, ptr %p
  %y = load volatile i32, ptr %p
  %z = add i32 %x, %y
  ret i32 %z
}

; CHECK-LABEL: @store_on_one_path(
; CHECK: add i32 %x, %y
define i32 @store_on_one_path(ptr %p, i1 %c) {
entry:
  %x = load i32, ptr %p
  br i1 %c, label %then, label %join

then:
  store i32 0, ptr %p
  br label %join

join:
  %y = load i32, ptr %p
  %z = add i32 %x, %y
  ret i32 %z
}

; CHECK-LABEL: @forwarded(
; CHECK: ret i32 %v
define i32 @forwarded(ptr %p, i32 %v) {
entry:
  store i32 %v, ptr %p
  %y = load i32, ptr %p
  ret i32 %y
}

; CHECK-LABEL: @range_dropped(
; CHECK-NOT: !range
; CHECK: ret i32 %x
define i32 @range_dropped(ptr %p) {
entry:
  %x = load i32, ptr %p, !range !{i32 0, i32 4}
  %y = load i32, ptr %p
  ret i32 %y
}
