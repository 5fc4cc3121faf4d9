; RUN: opt -S %s | FileCheck %s

; CHECK: @a = addrspace(3) global ptr addrspace(5) null

target datalayout = "p3(shared):32:32-A5"

@a = addrspace("shared") global ptr addrspace("A") null
