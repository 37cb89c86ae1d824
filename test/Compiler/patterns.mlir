// REQUIRES: plugins
// DEFINE: %{opt} = ir3-opt --load-pass-plugin=%{patterns} --load-dialect-plugin=%{patterns} \
// DEFINE:   --mlir-print-debuginfo --mlir-print-local-scope

// Patterns on one op and on any compete by benefit, under every driver.
// RUN: %{opt} %s --test-mark | FileCheck %s --check-prefix=NIR
// RUN: %{opt} %s --test-mark=greedy | FileCheck %s --check-prefix=NIR
// RUN: env TEST_PATTERNS=marks %{opt} %s --nir-lower | FileCheck %s --check-prefix=NIR
// RUN: env TEST_PATTERNS=marks %{opt} %s --ir3-lower-nir | FileCheck %s --check-prefix=NIR
// NIR:      nir.load {{.*}}patterns.mlir
// NIR-NEXT: nir.fadd {{.*}} loc("above")
// NIR-NEXT: nir.fmul {{.*}} loc("any")
// NIR-NEXT: nir.fneg {{.*}} loc("any")

// RUN: ir3-opt %s --convert-nir-to-ir3 -o %t.mlir
// RUN: %{opt} %t.mlir --test-mark | FileCheck %s --check-prefix=IR3
// RUN: %{opt} %t.mlir --test-mark=greedy | FileCheck %s --check-prefix=IR3
// RUN: env TEST_PATTERNS=marks %{opt} %t.mlir --ir3-fold | FileCheck %s --check-prefix=IR3
// IR3:      ir3.ldl{{.*}} loc("any")
// IR3-NEXT: ir3.add.f{{.*}} loc("above")
// IR3:      ir3.mul.f{{.*}} loc("any")

// RUN: env TEST_PATTERNS=select %{opt} %s --convert-nir-to-ir3 | FileCheck %s --check-prefix=SELECT
// SELECT:      ir3.ldl
// SELECT-NEXT: ir3.sin
// SELECT-NEXT: ir3.cos

// A lowering may erase more than its root.
// RUN: env TEST_PATTERNS=erase %{opt} %s --nir-lower | FileCheck %s --check-prefix=ERASE
// ERASE:      %[[PRODUCT:.+]] = nir.fmul
// ERASE-NEXT: nir.store %[[PRODUCT]]

// Mistakes get a diagnostic.
// RUN: not env TEST_PATTERNS=endless %{opt} %s --nir-lower 2>&1 | FileCheck %s --check-prefix=AGAIN
// RUN: not env TEST_PATTERNS=endless %{opt} %t.mlir --ir3-fold 2>&1 | FileCheck %s --check-prefix=AGAIN
// RUN: %if llvm %{ not env TEST_PATTERNS=endless ir3-translate --gpu=gfx1030 %{root}/examples/shaders/lit.frag \
// RUN:   --load-dialect-plugin=%{patterns} 2>&1 | FileCheck %s --check-prefix=AGAIN %}
// AGAIN: error: rewriting does not end; does the pattern 'again' match what it builds?
// RUN: not env TEST_PATTERNS=nested %{opt} %s --nir-lower 2>&1 | FileCheck %s --check-prefix=NESTED
// NESTED: error: rewriting does not end; does the pattern 'nested' match
// RUN: not env TEST_PATTERNS=forgetful %{opt} %s --convert-nir-to-ir3 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FORGETFUL
// FORGETFUL: error: the pattern 'forgetful' succeeded without defining its op's results

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %x = nir.load workgroup[%zero] : f32
    %sum = nir.fadd %x, %x : f32
    %product = nir.fmul %sum, %x : f32
    %once = nir.fneg %product : f32
    %twice = nir.fneg %once : f32
    nir.store %twice to workgroup[%zero] : f32
    return
  }
}
