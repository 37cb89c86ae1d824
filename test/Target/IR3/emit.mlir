// RUN: split-file %s %t
// RUN: ir3-translate --mlir-to-ir3 %t/loop.mlir | FileCheck %s --check-prefix=ASM
// RUN: ir3-translate --mlir-to-ir3 %t/loop.mlir --emit=json | FileCheck %s --check-prefix=JSON
// RUN: not ir3-translate --mlir-to-ir3 %t/wide.mlir 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: not ir3-translate --mlir-to-ir3 %t/crowded.mlir 2>&1 | FileCheck %s --check-prefix=CROWDED

// ASM:      add.u r2.y, r2.x, r2.x
// ASM-NEXT: jump #-1
// JSON-DAG: "reg": "r2.x"
// JSON-DAG: "reg": "r2.y"
// JSON-DAG: "footprint": 3
// WIDE:     wide.mlir:4:{{.*}} cannot be encoded
// CROWDED:  its barrier would never be passed

//--- loop.mlir
ir3.shader legal info {stage = "vertex", outputs = [{semantic = "position", mask = 1, reg = "r0.x"}]} {
  %x = ir3.input attribute 3 -> r2.x
  ir3.edges [^loop]
^loop:
  %a = ir3.add.u(%x:r2.x, %x:r2.x) -> r2.y
  ir3.jump()
  ir3.edges [^loop, ^done]
^done:
  ir3.end()
  ir3.exit [%a:r2.y]
}

//--- wide.mlir
ir3.shader legal {
  %x = ir3.input attribute 0 -> r0.x
  %big = ir3.imm 0x12345 -> full
  %a = ir3.add.u(%x:r0.x, %big) -> r0.y
  ir3.exit
}

//--- crowded.mlir
ir3.shader legal info {hasBarrier = true, compute = {workgroupSize = [1024, 1, 1]}} {
  %x = ir3.input attribute 0 -> r47.x
  ir3.end()
  ir3.exit
}
