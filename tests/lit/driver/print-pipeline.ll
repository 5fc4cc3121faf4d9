; RUN: opt -passes='mem2reg,licm,loop-rotate,require<aa>,loop(loop-rotate)' -print-pipeline-passes %s | FileCheck %s
; RUN: opt -O0 -print-pipeline-passes %s | FileCheck %s --check-prefix=NONE
; RUN: opt -print-passes | FileCheck %s --check-prefix=LIST

; CHECK: {{^}}function(mem2reg,loop-mssa(licm,loop-rotate),loop(loop-rotate)),verify{{$}}
; NONE: {{^}}verify{{$}}

; LIST: Function passes:
; LIST: {{^}}  mem2reg
; LIST: Loop passes:
; LIST: {{^}}  licm
