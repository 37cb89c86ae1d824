// RUN: ir3-translate %s --split-input-file --verify-diagnostics
// RUN: not ir3-translate %s --verify-diagnostics 2>&1 | FileCheck %s

// CHECK: was not produced

// expected-error @below {{unknown GPU 'a999'}}
module attributes {ir3.target = {gpu = "a999"}} {}

// -----

// expected-error @below {{the pipeline has no step 'gone'}}
module attributes {ir3.last_step = "gone"} {}

// -----

// expected-error @below {{'ir3.last_step' must be a string}}
module attributes {ir3.last_step = 1} {}
