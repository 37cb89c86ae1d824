//===- Passes.td - From upstream's spirv dialect to nir -------------------===//

#ifndef IR3_CONVERSION_SPIRVTONIR_PASSES_TD
#define IR3_CONVERSION_SPIRVTONIR_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertSPIRVToNIR : Pass<"convert-spirv-to-nir", "::mlir::ModuleOp"> {
  let summary = "Replace the module by a shader from one of its spirv.modules";
  let description = [{
    Serializes the `spirv.module` that has the entry point and imports the
    words, so it accepts what `ir3-translate` accepts. Everything else in the
    module, such as host code or a `gpu.module`, is dropped. The input must have
    been through upstream's `spirv-lower-abi-attrs` and `spirv-update-vce`.

    ```mlir
    spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
      spirv.func @empty() "None" { spirv.Return }
      spirv.EntryPoint "GLCompute" @empty
      spirv.ExecutionMode @empty "LocalSize", 64, 1, 1
    }
    ```

    becomes

    ```mlir
    module attributes {nir.shader = #nir.shader<entry = "empty",
                                                workgroup_size = [64, 1, 1]>} {
      func.func @empty() {
        return
      }
    }
    ```
  }];
  let options = [
    Option<"entry", "entry", "std::string", /*default=*/"",
           "The entry point, if there are several">,
    ListOption<"specializations", "spec", "std::string",
               "Specialization constants, each as ID=VALUE">];
  let dependentDialects = ["::nir::NirDialect"];
}

#endif // IR3_CONVERSION_SPIRVTONIR_PASSES_TD
