// RUN: %{python} -c "print(chr(0xfeff), end='')" > %t.mlir
// RUN: sed 's/$/\r/' %s >> %t.mlir
// RUN: ir3-opt %t.mlir | FileCheck %s
// RUN: ir3-opt %s --emit-bytecode | ir3-opt - | FileCheck %s
// RUN: rm -f %t.out && echo junk | not ir3-opt -o %t.out && not ls %t.out
// RUN: ir3-opt --show-dialects | FileCheck %s --check-prefix=DIALECTS

// DIALECTS: nir
// CHECK: nir.constant 5.000000e-01 : f32
%half = nir.constant 0.5 : f32
