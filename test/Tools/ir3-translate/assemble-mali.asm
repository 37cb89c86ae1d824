; RUN: ir3-translate --gpu=g52 --assemble %s -o %t.bin 2>&1 | FileCheck %s --check-prefix=WARN
; RUN: ir3-translate --gpu=g52 --disassemble %t.bin -o %t.asm
; RUN: FileCheck %s < %t.asm
; RUN: ir3-translate --gpu=g52 --assemble %t.asm | cmp - %t.bin

; RUN: echo 'a: eos *IDP.v4i8 t0, r0.zext, r1.zext' > %t.asm
; RUN: ir3-translate --gpu=g52 --assemble %t.asm -o %t.bin 2>&1 | FileCheck %s --check-prefix=INFERRED
; RUN: ir3-translate --gpu=g52 --gpu-feature=+inferred_forms --assemble %t.asm -o %t.bin 2>&1 | count 0
; INFERRED: :1: warning: IDP.v4i8 needs the feature inferred_forms

; RUN: rm -f %t.out
; RUN: echo 'a: +FROB t1' | not ir3-translate --gpu=g52 --assemble - -o %t.out 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BAD
; RUN: not ir3-translate --gpu=g52 --disassemble %s -o %t.out 2>&1 | FileCheck %s --check-prefix=TEXT
; RUN: not test -e %t.out
; BAD: <stdin>:1:5: error: unknown instruction 'FROB'
; TEXT: assemble-mali.asm: clause_0, at byte 0: the bytes are not a whole clause

; CHECK:      clause_0: ds(0) nbb load
; CHECK-NEXT:   *NOP t0
; CHECK-NEXT:   +LOAD.i32 t1, u0.w0, u0.w1, @r0
; CHECK-NEXT: clause_1: ds(0) eos
; CHECK-NEXT:   *FMA.f32 r1:t0, r0, r0, 0x3f800000
; CHECK-NEXT:   +NOP t1
start: load
  +LOAD.i32 t1, u0.w0, u0.w1, @r0
end: eos
; WARN: assemble-mali.asm:[[@LINE+1]]: warning: FMA.f32 uses r0, {{.*}} needs dwb(0)
  *FMA.f32 r1:t0, r0, r0, 0x3f800000
