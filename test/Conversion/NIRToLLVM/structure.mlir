// RUN: ir3-opt %s --split-input-file --verify-diagnostics --convert-nir-to-llvm \
// RUN:   | FileCheck %s

// CHECK-LABEL: @loop
// CHECK:         llvm.br ^[[HEAD:.+]](%{{.+}} : i32)
// CHECK:       ^[[HEAD]](%[[I:.+]]: i32):
// CHECK:         llvm.cond_br %{{.+}}, ^[[THEN:.+]], ^
// CHECK:       ^[[THEN]]:
// CHECK-NEXT:    llvm.br ^[[EXIT:.+]](%[[I]] : i32)
// CHECK:         %[[NEXT:.+]] = llvm.add %[[I]], %[[I]]
// CHECK-NEXT:    llvm.br ^[[HEAD]](%[[NEXT]] : i32)
// CHECK:       ^[[EXIT]](%[[LAST:.+]]: i32):
// CHECK-NEXT:    llvm.return %[[LAST]]
func.func @loop(%first: i32, %limit: i32) -> i32 {
  %last = nir.loop (%i = %first : i32) -> i32 {
    %done = nir.uge %i, %limit : i32
    nir.if %done {
      nir.break %i : i32
    }
    %next = nir.iadd %i, %i : i32
    nir.continue %next : i32
  }
  return %last : i32
}

// -----

// CHECK:       llvm.mlir.global internal @nir.workgroup() {{.*}} : !llvm.array<64 x i8>
// CHECK-LABEL: @memory
// CHECK:         llvm.alloca %{{.+}} x !llvm.array<8 x i8>
// CHECK-NOT:     llvm.alloca
// CHECK:         llvm.atomicrmw umax {{.*}} monotonic
// CHECK:         llvm.inttoptr
// CHECK:         llvm.store volatile
module attributes {nir.shader = #nir.shader<private_size = 8, workgroup_memory_size = 64>} {
  func.func @memory(%i: i32, %address: i64) {
    nir.store %i to private[%i] : i32
    %x = nir.load private[%i] base 4 : i32
    %old = nir.atomic umax %x to workgroup[%i] : i32
    nir.store %old to global coherent at %address[%i] : i32
    return
  }
}

// -----

func.func @needs_a_target() -> i1 {
  // expected-error @below {{unsupported 'nir.elect' for this LLVM target}}
  %first = nir.elect
  return %first : i1
}

// -----

func.func @too_early() {
  // expected-error @below {{requires nir-lower-memory}}
  %p = nir.variable size 4 align 4 : !nir.ptr<function>
  return
}
