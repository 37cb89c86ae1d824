//===- Import.cpp - From a SPIR-V binary to nir ---------------------------===//

#include "Target/SPIRV/Import.h"
#include "Importer.h"

using namespace ir3::spirv;

/// The messages for the capabilities that the module has and the target lacks.
static SmallVector<Binary::Error, 1>
findRefusals(Binary &binary, const TargetFeatures &target) {
  SmallVector<Binary::Error, 1> refusals;
  for (Instruction inst : binary.capabilities) {
    binary.current = inst;
    auto capability = Capability(inst[1]);
    constexpr unsigned enough = 16;
    if (!isSupported(capability, target) && refusals.size() < enough)
      refusals.push_back({describeRefusal(capability, target), inst});
  }
  return refusals;
}

/// A module that is to be refused is still translated, to find the first
/// instruction that needs what is missing: that one has a source line. So its
/// declarations may fail, which leaves their ids undefined.
static mlir::OwningOpRef<mlir::ModuleOp> translate(Importer &in,
                                                   bool isRefused) {
  Instruction entryPoint = chooseEntryPoint(in);
  if (!entryPoint)
    return nullptr;

  mlir::Location location = in.b.getLoc();
  for (Instruction inst : in.binary.declarations) {
    importDeclaration(in, inst);
    if (isRefused)
      in.binary.error.reset();
    if (!in.spend(0))
      return nullptr;
  }
  importExecutionModes(in, entryPoint[2]);
  if (in.failed())
    return nullptr;

  mlir::OwningOpRef<mlir::ModuleOp> module = mlir::ModuleOp::create(location);
  auto function = mlir::func::FuncOp::create(location, in.info.entry,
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

static void report(const Binary::Error &error, SourceLines &lines) {
  mlir::LocationAttr line = error.at ? lines.find(error.at) : nullptr;
  mlir::InFlightDiagnostic diagnostic =
      mlir::emitError(line ? mlir::Location(line) : lines.getModuleLocation())
      << error.message;
  if (error.at)
    diagnostic << " (" << getName(error.at.opcode()) << " at word "
               << error.at.offset() << ")";
}

mlir::OwningOpRef<mlir::ModuleOp>
ir3::spirv::importSPIRV(ArrayRef<uint8_t> bytes, mlir::MLIRContext *context,
                        const ImportOptions &options) {
  context->loadDialect<nir::NirDialect>();
  Binary binary(bytes);
  SourceLines lines(binary, context, options.fileName);
  SmallVector<Binary::Error, 1> refusals = findRefusals(binary, options.target);

  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::optional<Binary::Error> error = binary.error;
  if (!error) {
    Importer importer(binary, lines, options);
    module = translate(importer, !refusals.empty());
    error = binary.error;
  }

  auto isTheError = [&](const Binary::Error &refusal) {
    return error && refusal.message == error->message;
  };
  if (!refusals.empty() && llvm::none_of(refusals, isTheError))
    error = {refusals.front().message,
             error && error->at ? error->at : refusals.front().at};
  if (!error)
    return module;
  report(*error, lines);
  return nullptr;
}
