// RUN: not ir3-opt %s --mlir-very-unsafe-disable-verifier-on-parsing --verify-each=false \
// RUN:   --ir3-verify=after=my-pass 2>&1 | FileCheck %s
// RUN: sed 's/align 3/align 4/' %s | ir3-opt --ir3-verify | FileCheck %s --check-prefix=VALID

// VALID: nir.load
func.func @main(%i: i32) {
  // CHECK: :[[@LINE+1]]:8: error: 'nir.load' op alignment must be a power of two, after my-pass
  %v = nir.load workgroup[%i] align 3 : f32
  return
}
