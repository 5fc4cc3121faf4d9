; RUN: opt -S -passes=lcssa %s | FileCheck %s
; No phi can carry a token.

declare token @llvm.coro.save(ptr)
declare i8 @llvm.coro.suspend(token, i1)

define i8 @f(ptr %handle, i1 %c) {
entry:
  br label %head
head:
  %saved = call token @llvm.coro.save(ptr %handle)
  br i1 %c, label %head, label %exit
exit:
  %state = call i8 @llvm.coro.suspend(token %saved, i1 false)
  ret i8 %state
}
