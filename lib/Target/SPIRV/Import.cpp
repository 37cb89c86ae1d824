//===- Import.cpp - From a SPIR-V binary to nir ---------------------------===//

#include "Target/SPIRV/Import.h"
#include "Blame.h"
#include "Importer.h"
#include "Support/Diagnostics.h"

using namespace ir3::spirv;

/// Such a module is refused only for what its chosen kernel uses.
static bool holdsKernels(Binary &binary) {
  auto is = [](auto wanted) {
    return [=](Instruction inst) { return inst[1] == uint32_t(wanted); };
  };
  return llvm::any_of(binary.capabilities, is(Capability::Kernel)) &&
         llvm::all_of(binary.entryPoints, is(spv::ExecutionModel::Kernel));
}

/// The error for the capabilities that the module has and the target lacks.
static std::optional<Binary::Error> findRefusal(Binary &binary,
                                                const TargetFeatures &target) {
  constexpr unsigned maxNamed = 8;
  SmallVector<Capability, maxNamed> missing;
  Instruction first;
  for (Instruction inst : binary.capabilities) {
    binary.current = inst;
    auto capability = Capability(inst[1]);
    if (isSupported(capability, target) || missing.size() == maxNamed ||
        llvm::is_contained(missing, capability))
      continue;
    missing.push_back(capability);
    first = first ? first : inst;
  }
  if (!first)
    return std::nullopt;
  return Binary::Error{describeRefusal(missing, target), first, true};
}

/// A module that is to be refused is still translated, to find the first
/// instruction that needs what is missing: that one has a source line. So its
/// declarations may fail, which leaves their ids undefined.
static mlir::OwningOpRef<mlir::ModuleOp>
translate(Importer &in, SourceLines &lines, bool isRefused) {
  Instruction entryPoint = chooseEntryPoint(in);
  if (!entryPoint)
    return nullptr;

  if (holdsKernels(in.binary))
    return importKernel(in, entryPoint);
  mlir::Location location = in.b.getLoc();
  for (Instruction inst : in.binary.declarations) {
    importDeclaration(in, inst);
    constexpr unsigned costOfMessage = 100;
    bool isForgiven = isRefused && std::exchange(in.binary.error, {});
    if (!in.spend(isForgiven ? costOfMessage : 0))
      return nullptr;
  }
  importExecutionModes(in, entryPoint[2]);
  importInterfaceState(in, entryPoint);
  if (in.failed())
    return nullptr;

  mlir::OwningOpRef<mlir::ModuleOp> module = mlir::ModuleOp::create(location);
  // Code that no statement asks for, such as a prologue, gets this line.
  if (in.options.debugInfo)
    if (mlir::LocationAttr line =
            lines.findDeclaration(in.binary.getDefinition(entryPoint[2])))
      in.b.setLoc(line);
  auto function = mlir::func::FuncOp::create(in.b.getLoc(), in.info.entry,
                                             in.b.getFunctionType({}, {}));
  module->push_back(function);
  in.b.startBody(function.addEntryBlock());
  initializeVariables(in);
  in.binary.current = entryPoint;
  importBody(in, entryPoint[2]);
  if (!in.failed())
    sendOutputs(in);
  if (!in.spend(0))
    return nullptr;
  mlir::func::ReturnOp::create(in.b);
  in.b.finishBody();
  listBindings(in);
  nir::setShaderInfo(*module, in.info);
  return module;
}

static void report(Binary &binary, Binary::Error error, SourceLines &lines) {
  mlir::LocationAttr line = error.at ? lines.find(error.at) : nullptr;
  mlir::Location place =
      line ? mlir::Location(line) : lines.getModuleLocation();
  mlir::InFlightDiagnostic diagnostic =
      error.isRefusal ? ir3::emitRefusal(place) : mlir::emitError(place);
  diagnostic << error.message;
  if (error.at)
    diagnostic << " (" << getName(error.at.opcode()) << " at word "
               << error.at.offset() << ")"
               << blameSpecialization(binary, error.at);
}

mlir::OwningOpRef<mlir::ModuleOp>
ir3::spirv::importSPIRV(ArrayRef<uint8_t> bytes, mlir::MLIRContext *context,
                        const ImportOptions &options) {
  context->loadDialect<nir::NirDialect>();
  Binary binary(bytes);
  SourceLines lines(binary, context, options.fileName);
  std::optional<Binary::Error> refusal =
      holdsKernels(binary) ? std::nullopt : findRefusal(binary, options.target);

  mlir::OwningOpRef<mlir::ModuleOp> module;
  if (!binary.failed()) {
    Importer importer(binary, lines, options);
    module = translate(importer, lines, refusal.has_value());
  }
  if (refusal && binary.error && binary.error->at)
    refusal->at = binary.error->at;
  if (const auto &error = refusal ? refusal : binary.error) {
    report(binary, *error, lines);
    return nullptr;
  }
  return module;
}
