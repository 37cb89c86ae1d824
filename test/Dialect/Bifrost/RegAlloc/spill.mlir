// DEFINE: %{allocate} = ir3-opt %s --split-input-file --bifrost-name-values
// RUN: %{allocate} --bifrost-allocate=registers=8 --bifrost-check-allocation | FileCheck %s --implicit-check-not=MOV
// RUN: %{allocate} --bifrost-allocate --bifrost-check-allocation | FileCheck %s --check-prefix=ROOMY

// ROOMY-NOT: bifrost.spill

// Values that come and go together take one message each way. Their slots lie
// above the shader's own 20 bytes, in an aligned 16.
// CHECK-LABEL: privateBytes = 48
// CHECK:      %[[FAR:.+]]:4 = bifrost.LOAD.i128({{.*}}) <wls>
// CHECK:      %[[SLOT:.+]] = bifrost.imm {{32|0x0*20}}
// CHECK:      STORE.i128(%[[SLOT]], %{{.+}}) staging [%[[FAR]]#0{{.*}}] <tl> {bifrost.spill}
// CHECK-NOT:  <tl>
// CHECK:      %[[BACK:.+]]:4 = bifrost.LOAD.i128({{.*}}) <tl> {bifrost.spill}
// CHECK-NEXT: STORE.i128({{.*}}) staging [%[[BACK]]#0{{.*}}] <wls>
bifrost.shader materialized info {privateBytes = 20, stage = "compute"} main {
  %zero = bifrost.imm 0
  %far:4 = bifrost.LOAD.i128(%zero, %zero) <wls> -> reg, reg, reg, reg
  %a:4 = bifrost.LOAD.i128(%zero, %zero) <wls> -> reg, reg, reg, reg
  %b:3 = bifrost.LOAD.i96(%zero, %zero) <wls> -> reg, reg, reg
  bifrost.STORE.i96(%zero, %zero) staging [%b#0, %b#1, %b#2] <wls>
  bifrost.STORE.i128(%zero, %zero) staging [%a#0, %a#1, %a#2, %a#3] <wls>
  bifrost.STORE.i128(%zero, %zero) staging [%far#0, %far#1, %far#2, %far#3] <wls>
  bifrost.exit
}

// -----

// A value that is made from uniforms alone is made again, and needs no memory.
// CHECK-LABEL: bifrost.shader allocated
// CHECK-NOT:  bifrost.spill
// CHECK-NOT:  IADD
// CHECK:      STORE.i128
// CHECK:      %[[AGAIN:.+]] = bifrost.IADD.u32
// CHECK-NEXT: STORE.i128(%[[AGAIN]]
bifrost.shader materialized main {
  %zero = bifrost.imm 0
  %u = bifrost.uniform u0.w0
  %address = bifrost.IADD.u32(%u, %u) -> reg
  %a:4 = bifrost.LOAD.i128(%zero, %zero) <wls> -> reg, reg, reg, reg
  %b:4 = bifrost.LOAD.i128(%zero, %zero) <wls> -> reg, reg, reg, reg
  bifrost.STORE.i128(%zero, %zero) staging [%a#0, %a#1, %a#2, %a#3] <wls>
  bifrost.STORE.i128(%address, %zero) staging [%b#0, %b#1, %b#2, %b#3] <wls>
  bifrost.exit
}
