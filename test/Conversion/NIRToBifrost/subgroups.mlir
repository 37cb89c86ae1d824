// DEFINE: %{select} = ir3-opt --bifrost-lower-nir --convert-nir-to-bifrost
// RUN: %{select} %s | FileCheck %s
// RUN: sed s/g52/g51/ %s | %{select} | FileCheck %s --check-prefix=OLD

// A reduction reads each lane, with no loop.
// CHECK:         bifrost.WMASK({{.+}}) <subgroup8
// CHECK-COUNT-8: bifrost.CLPER.i32({{.+}}) <subgroup8
// CHECK-NOT:     bifrost.{{CLPER|branch}}

// The warp of a G51 has two subgroups, so its ballot reads lanes too.
// OLD-NOT:     bifrost.WMASK
// OLD-COUNT-8: bifrost.CLPER_OLD.i32
// OLD-NOT:     bifrost.{{CLPER|branch}}
module attributes {ir3.target = {gpu = "g52"}, nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %x = nir.load workgroup[%zero] : i32
    %set = nir.ine %x, %zero : i32
    %mask = nir.ballot %set : i32
    %sum = nir.scan reduce add %mask : i32
    nir.store %sum to workgroup[%zero] : i32
    return
  }
}
