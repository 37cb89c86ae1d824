//===- Subject.cpp - The shader under test, ready for a scene -------------===//

#include "Subject.h"

#include "Compiler/Pipeline.h"
#include "Target/SPIRV/Summary.h"

#include "llvm/ADT/APFloat.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;
using exec::inputs::Subject;

/// The bits of a value that the importer has accepted.
static uint64_t getBits(StringRef text, spirv::Summary::Constant type) {
  uint64_t bits = text == "true";
  int64_t number = 0;
  if (text.starts_with_insensitive("0x")) {
    text.getAsInteger(0, bits);
  } else if (type.isFloat) {
    APFloat value(type.width == 16 ? APFloat::IEEEhalf()
                                   : APFloat::IEEEsingle());
    consumeError(value.convertFromString(text, APFloat::rmNearestTiesToEven)
                     .takeError());
    bits = value.bitcastToAPInt().getZExtValue();
  } else if (!text.getAsInteger(10, number)) {
    bits = number;
  }
  return bits & maskTrailingOnes<uint64_t>(type.width);
}

static Error addSpecializations(Subject &subject,
                                ArrayRef<Specialization> given) {
  if (given.empty())
    return Error::success();
  std::map<uint32_t, uint32_t> values;
  spirv::Summary summary = spirv::summarize(subject.module);
  for (const Specialization &constant : given) {
    auto type = summary.specTypes.find(constant.id);
    if (type == summary.specTypes.end())
      continue;
    if (type->second.width > 32)
      return unsupported("a value for a specialization constant of 64 bits");
    values[constant.id] = getBits(constant.value, type->second);
  }
  for (auto [id, bits] : values)
    subject.specializations.push_back({id, bits});
  return Error::success();
}

Expected<Subject> run::readSubject(const Request &request,
                                   CompilerInstance &instance) {
  ShaderOptions options = request.shader;
  Expected<ShaderSource> source = readShaderSource(
      request.path, options.stage ? getExtension(*options.stage) : "");
  if (!source)
    return source.takeError();
  Subject subject;
  if (Error error = compileToSPIRV(*source, request.settings.frontEnd)
                        .moveInto(subject.module))
    return error;
  if (Error error =
          ir3::readSpecFile(request.path).moveInto(options.specializations))
    return error;
  append_range(options.specializations, request.shader.specializations);

  constexpr StringLiteral step = "nir-vars-to-ssa";
  mlir::OwningOpRef<mlir::ModuleOp> module =
      instance.import(subject.module, options);
  if (module && is_contained(instance.getRemainingSteps(*module), step))
    (void)instance.run(*module, step);
  if (Error error = reportDiagnostics(instance.takeDiagnostics()))
    return error;
  if (!nir::getEntryPoint(*module))
    return createStringError(options.name +
                             " is no longer nir, so it cannot be interpreted");
  subject.reflection = exec::inputs::reflect(*module);
  if (Error error = addSpecializations(subject, options.specializations))
    return error;
  return subject;
}
