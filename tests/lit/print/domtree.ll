; RUN: opt -passes='print<domtree>' -disable-output %s 2>&1 | FileCheck %s

; CHECK: DominatorTree for function: diamond
; CHECK: Inorder Dominator Tree:
; CHECK-NEXT: [1] %entry {{.*}} [0]
; CHECK-NEXT:   [2] %left {{.*}} [1]
; CHECK-NEXT:     [3] %deep {{.*}} [2]
; CHECK-NEXT:   [2] %join {{.*}} [1]
; CHECK-NEXT:   [2] %right {{.*}} [1]
; CHECK-NEXT: Roots: %entry

define void @diamond(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %deep
deep:
  br label %join
right:
  br label %join
dead:
  br label %join
join:
  ret void
}
