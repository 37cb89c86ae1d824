; RUN: ir3-translate --assemble %s -o %t.bin 2>&1 | FileCheck %s --check-prefix=WARN
; RUN: ir3-translate --disassemble %t.bin | FileCheck %s
; RUN: echo 'frob r0.x' | not ir3-translate --assemble - 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BAD
; RUN: echo 'getfiberid.u32 r0.x' > %t.asm
; RUN: ir3-translate --assemble %t.asm --gpu=a630 2>&1 | FileCheck %s --check-prefix=LACKS
; RUN: ir3-translate --assemble %t.asm --gpu=a660 2>&1 | not grep 'does not have'

; LACKS: :1: warning: a630 does not have this instruction
; BAD: <stdin>:1:1: error:

; CHECK:      rcp r0.y, r0.x
; CHECK-NEXT: add.f r0.z, r0.y, r0.y
; CHECK-NEXT: end
rcp r0.y, r0.x
; WARN: assemble.asm:[[@LINE+1]]: warning: {{.*}}(ss)
add.f r0.z, r0.y, r0.y
end
