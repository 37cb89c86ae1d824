//===- Passes.td - From nir to ir3 ----------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_PASSES_TD
#define IR3_CONVERSION_NIRTOIR3_PASSES_TD

include "mlir/Pass/PassBase.td"

def PromoteUniformsPass : Pass<"ir3-promote-uniforms", "::mlir::ModuleOp"> {
  let summary = "Choose the parts of uniform buffers to copy to the const file";
  let description = [{
    Takes the blocks of 64 bytes that the shader reads of its uniform buffers
    and constant tables, smallest load first, while there is room. Selection
    turns the loads within those copies into operands. A shader that already
    has copies is left alone. Requires `ir3-lower-memory`.

    ```mlir
    %h = nir.resource uniform_buffer set 0 binding 0 [%zero]
    %v = nir.load uniform %h[%zero] base 76 : f32
    ```

    becomes

    ```mlir
    ir3.copy_uniforms set 0 binding 0 element 0 from 64 bytes 64
    %h = nir.resource uniform_buffer set 0 binding 0 [%zero]
    %v = nir.load uniform %h[%zero] base 76 : f32
    ```
  }];
  let dependentDialects = ["::ir3::IR3Dialect"];
}

def LowerStageIOPass : Pass<"ir3-lower-stage-io", "::mlir::ModuleOp"> {
  let summary = "Pass vertices to and from tessellation and geometry in memory";
  let description = [{
    Places the outputs of a control shader, and of a stage that feeds a control
    or geometry shader, and turns them and the inputs of those stages into
    stores and loads. A control shader's surplus lanes skip its body. Selection
    does all this itself to a shader that has no `ir3.io_begin` yet.

    ```mlir
    nir.store_output %level builtin tess_level_outer component 1 : f32
    ```

    becomes, for triangles,

    ```mlir
    %patch = ir3.io_value patch
    %address = nir.umul24 %patch, %five : i32
    ir3.io_store %level to levels[%address + 2] : f32
    ```
  }];
  let dependentDialects = ["::ir3::IR3Dialect", "::nir::NirDialect"];
}

def ConvertNIRToIR3 : Pass<"convert-nir-to-ir3", "::mlir::ModuleOp"> {
  let summary = "Select Adreno instructions and lay out the driver's interface";
  let description = [{
    Replaces the entry point by an `ir3.shader` for the GPU that the module's
    `ir3.target` names. Structured control flow becomes blocks. Descriptors,
    push constants, driver parameters and varyings get their places, which the
    shader's ABI record reports. The input must have been through
    `nir-lower-memory` and `nir-lower`.

    Each op is selected alone: `ir3-fold` combines the instructions afterwards.

    ```mlir
    %negated = nir.fneg %a : f32
    %less = nir.flt %negated, %b : f32
    ```

    becomes

    ```mlir
    %negated = ir3.absneg.f(neg %a) -> full
    %less = ir3.cmps.f(%negated, %b) <cond = lt> -> half
    ```
  }];
  let dependentDialects = ["::ir3::IR3Dialect"];
}

#endif // IR3_CONVERSION_NIRTOIR3_PASSES_TD
