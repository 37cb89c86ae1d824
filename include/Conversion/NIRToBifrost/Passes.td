//===- Passes.td - From nir to Mali instructions --------------------------===//

#ifndef IR3_CONVERSION_NIRTOBIFROST_PASSES_TD
#define IR3_CONVERSION_NIRTOBIFROST_PASSES_TD

include "mlir/Pass/PassBase.td"

def LowerMemoryPass : Pass<"bifrost-lower-memory", "::mlir::ModuleOp"> {
  let summary = "Run nir-lower-memory with the options of a Mali GPU";
  let description = [{
    The hardware checks no bounds, so under robust buffer access each access to
    a buffer gets the buffer's size as its `bound`.

    ```mlir
    %q = nir.deref %p[%i : i32] stride 12 count 8 : !nir.ptr<workgroup>
    %v = nir.ptr_load %q : !nir.ptr<workgroup>, f32
    ```

    becomes

    ```mlir
    %offset = nir.imul %i, %twelve : i32
    %v = nir.load workgroup[%offset] within 88 : f32
    ```
  }];
  let dependentDialects = ["::nir::NirDialect"];
}

def LowerNIRPass : Pass<"bifrost-lower-nir", "::mlir::ModuleOp"> {
  let summary = "Run nir-lower with the options of a Mali GPU";
  let description = [{
    Leaves only the nir that instruction selection takes. Requires
    `bifrost-lower-memory`. No instruction scales an offset, so that becomes
    arithmetic which later passes can merge and move:

    ```mlir
    %v = nir.load storage %h[%i] shift 2 : f32
    ```

    becomes

    ```mlir
    %bytes = nir.ishl %i, %two : i32
    %v = nir.load storage %h[%bytes] : f32
    ```
  }];
  let dependentDialects = ["::nir::NirDialect"];
}

def ConvertNIRToBifrostPass
    : Pass<"convert-nir-to-bifrost", "::mlir::ModuleOp"> {
  let summary = "Select Mali instructions";
  let description = [{
    Replaces the nir by a `bifrost.shader` in the phase `selected`, and fills in
    its record. A function with a `bifrost.role` becomes the entry point of that
    name. Words of uniform buffers, descriptors and push constants that lie at
    fixed places are pushed to the FAU while it has room. Requires
    `bifrost-lower-nir`.

    ```mlir
    %scale = nir.load push_constant[%zero] base 8 : f32
    %scaled = nir.fmul %x, %scale : f32
    ```

    becomes

    ```mlir
    %scale = bifrost.uniform u0.w0
    %scaled = bifrost.FMA.f32(%x, %scale, neg %zero) -> reg
    ```
  }];
  let dependentDialects = ["::ir3::bifrost::BifrostDialect",
                           "::nir::NirDialect"];
}

#endif // IR3_CONVERSION_NIRTOBIFROST_PASSES_TD
