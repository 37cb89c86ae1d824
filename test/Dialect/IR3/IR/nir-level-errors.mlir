// RUN: ir3-opt %s --split-input-file --verify-diagnostics

func.func @f(%i: i32) {
  // expected-error @below {{must copy whole blocks of 64 bytes}}
  ir3.copy_uniforms set 0 binding 0 element 0 from 16 bytes 64
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{must stay within the first 65536 bytes}}
  ir3.copy_tables from 65536 bytes 64
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{must have one offset for each output}}
  ir3.io_begin outputs [0] offsets [] stride 4 map 0
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{names output 2, which the primitive map lacks}}
  ir3.io_begin outputs [2] offsets [0] stride 4 map 0
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{must read the primitive map up to one of its slots}}
  ir3.io_begin outputs [] offsets [] stride 0 map 45
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{must move from one to four words}}
  %x:5 = ir3.io_load patches[%i + 0] : i32, i32, i32, i32, i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{offset must be less than 4096}}
  ir3.io_store %i to vertices[%i + 4096] : i32
  return
}
