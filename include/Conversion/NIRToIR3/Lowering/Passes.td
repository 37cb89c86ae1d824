//===- Passes.td - nir's lowerings, as an Adreno needs them ---------------===//
//
// These passes read from the module's target what its GPU lacks.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_LOWERING_PASSES_TD
#define IR3_CONVERSION_NIRTOIR3_LOWERING_PASSES_TD

include "mlir/Pass/PassBase.td"

def LowerMemoryForTargetPass : Pass<"ir3-lower-memory", "::mlir::ModuleOp"> {
  let summary = "Run nir-lower-memory with the options of the target";
  let description = [{
    Indices are scaled by 24-bit multiplies, unless robust buffer access needs
    an index that is far out of range to stay so. Bindings that the pipeline
    layout lets be unwritten are marked `partially_bound` in `nir.shader`.

    ```mlir
    %q = nir.deref %p[%i : i32] stride 12 count 8 : !nir.ptr<workgroup>
    %v = nir.ptr_load %q : !nir.ptr<workgroup>, f32
    ```

    becomes

    ```mlir
    %offset = nir.imul24 %i, %twelve : i32
    %v = nir.load workgroup[%offset] within 88 : f32
    ```
  }];
  let dependentDialects = ["::nir::NirDialect"];
}

def BranchOnIndicesPass : Pass<"ir3-branch-on-indices", "::mlir::ModuleOp"> {
  let summary = "Branch on a descriptor's index where no register can hold it";
  let description = [{
    Before a6xx, some instructions take the slot of a texture, buffer or image
    only as a number. Such an op is repeated for each element of its array,
    under a tree of branches. Requires `ir3-lower-memory`. For an array of two,

    ```mlir
    %h = nir.resource storage_buffer set 0 binding 0 [%i]
    %size = nir.buffer_size %h : !nir.handle
    ```

    becomes

    ```mlir
    %low = nir.ult %i, %one : i32
    %size = nir.if %low -> i32 {
      %h = nir.resource storage_buffer set 0 binding 0 [%zero]
      ...
    } else {
      ...
    }
    ```
  }];
  let dependentDialects = ["::nir::NirDialect"];
}

def LowerForTargetPass : Pass<"ir3-lower-nir", "::mlir::ModuleOp"> {
  let summary = "Run nir-lower with the options of the target";
  let description = [{
    Leaves only the nir that instruction selection takes. Requires
    `ir3-lower-memory`. On a GPU without `dp4acc` or `dp2acc`,

    ```mlir
    %sum = nir.udot_4x8 %a, %b, %c : i32
    ```

    becomes four multiplies and additions, the last of them

    ```mlir
    %product = nir.imul24 %x, %y : i32
    %sum = nir.iadd %product, %partial : i32
    ```
  }];
  let dependentDialects = ["::nir::NirDialect"];
}

#endif // IR3_CONVERSION_NIRTOIR3_LOWERING_PASSES_TD
