//===- Passes.td - From nir to the LLVM dialect ---------------------------===//

#ifndef IR3_CONVERSION_NIRTOLLVM_PASSES_TD
#define IR3_CONVERSION_NIRTOLLVM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertNIRToLLVM : Pass<"convert-nir-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Convert the nir that needs no target to the LLVM dialect";
  let description = [{
    Converts arithmetic, control flow, and accesses to private, workgroup,
    constant and global memory. What is total in nir stays so: shift counts are
    masked, divisions cannot trap, and nothing gives poison. Any other op is
    refused, since it needs a target's patterns. Requires `nir-lower-memory`.

    ```mlir
    %r = nir.ishl %a, %count : i32
    ```

    becomes

    ```mlir
    %masked = llvm.and %count, %c31 : i32
    %r = llvm.shl %a, %masked : i32
    ```
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect", "::nir::NirDialect"];
}

#endif // IR3_CONVERSION_NIRTOLLVM_PASSES_TD
