//===- SPIRVToNIR.cpp - From upstream's spirv dialect to nir --------------===//
//
// Going through the binary form leaves one reader of SPIR-V to maintain.
// Locations survive the trip as OpLine.
//
// Requires: a spirv.module with an entry point and a version triple.
// Ensures:  the module holds one nir shader and nothing else.
// Cost:     upstream's serializer, then the importer.
//
//===----------------------------------------------------------------------===//

#include "Conversion/SPIRVToNIR/Passes.h"

#include "Conversion/SPIRVToNIR/Serialize.h"
#include "Dialect/NIR/IR/Dialect.h"
#include "Target/SPIRV/Import.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace ir3 {
#define GEN_PASS_DEF_CONVERTSPIRVTONIR
#include "Conversion/SPIRVToNIR/Passes.h.inc"
} // namespace ir3

using namespace mlir;

namespace {
struct ConvertSPIRVToNIR : ir3::impl::ConvertSPIRVToNIRBase<ConvertSPIRVToNIR> {
  using ConvertSPIRVToNIRBase::ConvertSPIRVToNIRBase;

  void runOnOperation() override {
    if (failed(convert(getOperation())))
      signalPassFailure();
  }

private:
  LogicalResult convert(ModuleOp module);
  spirv::EntryPointOp findEntryPoint(ModuleOp module);
};
} // namespace

spirv::EntryPointOp ConvertSPIRVToNIR::findEntryPoint(ModuleOp module) {
  SmallVector<spirv::EntryPointOp> candidates;
  module.walk([&](spirv::EntryPointOp op) {
    if (entry.empty() || op.getFn() == entry)
      candidates.push_back(op);
  });
  if (candidates.size() == 1)
    return candidates.front();

  InFlightDiagnostic error = emitError(module.getLoc());
  if (!candidates.empty())
    error << "choose an entry point with the option 'entry': ";
  else if (!entry.empty())
    error << "no spirv.EntryPoint is named '" << entry << "'";
  else
    error << "convert-spirv-to-nir requires a spirv.module with a "
             "spirv.EntryPoint, which mlir-opt --spirv-lower-abi-attrs adds";
  llvm::interleaveComma(candidates, error,
                        [&](spirv::EntryPointOp op) { error << op.getFn(); });
  return nullptr;
}

LogicalResult ConvertSPIRVToNIR::convert(ModuleOp module) {
  spirv::EntryPointOp entryPoint = findEntryPoint(module);
  if (!entryPoint)
    return failure();
  auto source = entryPoint->getParentOfType<spirv::ModuleOp>();
  if (!source || !source.getVceTriple())
    return emitError(entryPoint.getLoc(),
                     "convert-spirv-to-nir requires a spirv.module with a "
                     "#spirv.vce, which mlir-opt --spirv-update-vce adds");

  ir3::spirv::ImportOptions options{.entry = entryPoint.getFn().str()};
  if (auto file = source.getLoc()->findInstanceOf<FileLineColLoc>())
    options.fileName = file.getFilename().str();
  for (StringRef text : specializations) {
    auto [id, value] = text.split('=');
    ir3::Specialization constant{.value = value.str()};
    if (id.getAsInteger(10, constant.id) || value.empty())
      return emitError(module.getLoc())
             << "'" << text << "' is not of the form ID=VALUE";
    options.specializations.push_back(constant);
  }

  SmallVector<uint32_t, 0> words;
  if (failed(ir3::serializeWithLines(source, words)))
    return failure();
  OwningOpRef<ModuleOp> shader = ir3::spirv::importSPIRV(
      ArrayRef(reinterpret_cast<const uint8_t *>(words.data()),
               words.size_in_bytes()),
      &getContext(), options);
  if (!shader)
    return failure();

  // Other dialects' attributes described what is dropped; the target stays.
  NamedAttrList attributes(shader.get()->getAttrs());
  for (NamedAttribute attribute : module->getDiscardableAttrs())
    if (attribute.getName().getValue().starts_with("ir3."))
      attributes.push_back(attribute);
  module->setDiscardableAttrs(attributes.getDictionary(&getContext()));
  module.getBodyRegion().takeBody(shader->getBodyRegion());
  return success();
}

void ir3::registerSPIRVDialect(DialectRegistry &registry) {
  registry.insert<mlir::spirv::SPIRVDialect>();
}
