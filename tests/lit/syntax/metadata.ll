; RUN: opt -S %s | FileCheck %s --match-full-lines
; RUN: opt -S %s | opt -S | FileCheck %s --match-full-lines

; Nodes are numbered by first use, equal ones become one, and unused ones go.

define i8 @f(ptr %p) {
  %x = load i8, ptr %p, !mine !{!"in place"}, !noundef !90, !range !40
  ret i8 %x, !mine !41
}

!list = !{!12, !13}
!odd\20name = !{!70}
!list = !{!71}
!12 = !{!40, null, ptr @f}
!13 = !{!41, null, ptr @f}
!40 = !{i8 0, i8 2}
!41 = !{i8 0, i8 2}
!70 = !{!70}
!71 = distinct !{}
!80 = !{!"unused"}
!90 = !{}

; CHECK:      define i8 @f(ptr %p) {
; CHECK-NEXT:   %x = load i8, ptr %p, align 1, !range !1, !noundef !4, !mine !5
; CHECK-NEXT:   ret i8 %x, !mine !1
; CHECK-NEXT: }
; CHECK:      !list = !{!0, !0, !2}
; CHECK-NEXT: !odd\20name = !{!3}
; CHECK:      !0 = !{!1, null, ptr @f}
; CHECK-NEXT: !1 = !{i8 0, i8 2}
; CHECK-NEXT: !2 = distinct !{}
; CHECK-NEXT: !3 = distinct !{!3}
; CHECK-NEXT: !4 = !{}
; CHECK-NEXT: !5 = !{!"in place"}
; CHECK-NOT:  {{.}}
