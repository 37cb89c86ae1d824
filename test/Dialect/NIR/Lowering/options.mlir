// RUN: not ir3-opt %s --nir-lower=expand=fadd 2>&1 | FileCheck %s --check-prefix=OP
// OP: there is no expansion of 'fadd'

// RUN: not ir3-opt %s --nir-lower=system-values=frag_coord 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VALUE
// VALUE: the system value 'frag_coord' cannot be derived

// RUN: not ir3-opt %s --nir-lower=min-int-width=12 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WIDTH
// WIDTH: min-int-width must be 8, 16 or 32

// RUN: not ir3-opt %s --nir-lower='ballot-size=32 subgroup-size=64' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LANES
// LANES: subgroup-size must be a power of two, up to ballot-size
