//===- Export.cpp - From the LLVM dialect to optimized LLVM IR ------------===//

#include "Target/LLVM/Export.h"

#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/ADT/ScopeExit.h"

using namespace llvm;

Expected<std::unique_ptr<Module>> ir3::exportToLLVM(mlir::ModuleOp source,
                                                    LLVMContext &context,
                                                    TargetMachine &machine,
                                                    CallingConv::ID convention,
                                                    const char *passes) {
  mlir::registerBuiltinDialectTranslation(*source.getContext());
  mlir::registerLLVMDialectTranslation(*source.getContext());
  mlir::Builder b(source.getContext());
  source->setAttr("llvm.target_triple",
                  b.getStringAttr(machine.getTargetTriple().str()));
  source->setAttr(
      "llvm.data_layout",
      b.getStringAttr(machine.createDataLayout().getStringRepresentation()));
  std::unique_ptr<Module> module =
      mlir::translateModuleToLLVMIR(source, context, "shader");
  if (!module)
    return createStringError("the translation to LLVM IR failed");
  for (Function &function : *module)
    if (!function.isDeclaration())
      function.setCallingConv(convention);

  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  scope_exit dispose([&] { LLVMDisposePassBuilderOptions(options); });
  if (Error error = unwrap(LLVMRunPasses(
          wrap(module.get()), passes,
          reinterpret_cast<LLVMTargetMachineRef>(&machine), options)))
    return error;
  return module;
}
