; RUN: opt -mtriple aarch64-unknown-linux-gnu -S %s | FileCheck %s

; CHECK: target triple = "aarch64-unknown-linux-gnu"

target triple = "x86_64-pc-linux-gnu"
