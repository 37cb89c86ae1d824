//===- Passes.td - From nir to LLVM for AMD GPUs --------------------------===//

#ifndef IR3_CONVERSION_NIRTOAMDGPU_PASSES_TD
#define IR3_CONVERSION_NIRTOAMDGPU_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertNIRToAMDGPU : Pass<"convert-nir-to-amdgpu", "::mlir::ModuleOp"> {
  let summary = "Convert a shader to the LLVM dialect with AMDGPU intrinsics";
  let description = [{
    `convert-nir-to-llvm`, with patterns for buffers, images, subgroups, inputs
    and outputs. The entry point gains an argument for each register that the
    hardware or the driver fills. Takes compute, vertex and fragment shaders.
    Requires `nir-lower-memory`.

    ```mlir
    func.func @main() {
      nir.barrier execution workgroup memory none
      return
    }
    ```

    becomes

    ```mlir
    llvm.func @main(...) attributes {...} {
      llvm.call_intrinsic "llvm.amdgcn.s.barrier"() : () -> ()
      llvm.return
    }
    ```
  }];
  let options = [
    Option<"gpu", "gpu", "std::string", "\"gfx1030\"",
           "From gfx900 to gfx1153; by default the module's, if it is one">,
    Option<"waveSize", "wave-size", "unsigned", "64",
           "32 or 64; by default the module's, if it has one">];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect", "::nir::NirDialect"];
}

#endif // IR3_CONVERSION_NIRTOAMDGPU_PASSES_TD
