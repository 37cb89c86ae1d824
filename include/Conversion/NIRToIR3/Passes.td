//===- Passes.td - From nir to ir3 ----------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_PASSES_TD
#define IR3_CONVERSION_NIRTOIR3_PASSES_TD

include "mlir/Pass/PassBase.td"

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
    %less = ir3.cmps.f(%negated, %b) -> half
    ```
  }];
  let dependentDialects = ["::ir3::IR3Dialect"];
}

#endif // IR3_CONVERSION_NIRTOIR3_PASSES_TD
