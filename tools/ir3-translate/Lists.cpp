//===- Lists.cpp - The modes that describe the compiler -------------------===//

#include "Modes.h"

#include "Compiler/Features.h"
#include "Compiler/Pipeline.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::translate;

Output translate::listGPUs(const Job &) {
  std::string text;
  raw_string_ostream os(text);
  adreno::printGPUTable(os);
  return text;
}

Output translate::listPasses(const Job &job) {
  Expected<std::vector<Step>> pipeline = getPipeline(job.options);
  if (!pipeline)
    return pipeline.takeError();
  std::string text;
  for (const Step &step : *pipeline)
    if (step.runsFor(job.options.target))
      text += formatv("{0,-36} {1,-9} {2}\n", step.name, getName(step.part),
                      step.level || step.isCheck ? "optional" : "required");
  return text;
}

Output translate::listOptions(const Job &job) {
  const TargetOptions &target = job.options.target;
  std::string text;
  auto add = [&](StringRef name, auto value, StringRef summary) {
    text += formatv("{0,-29} {1,-6} {2}\n", name, value, summary);
  };
#define IR3_FLAG(member, initial, name, summary)                               \
  add(name, target.member, summary);
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  add(name, target.member, summary);
#include "Dialect/IR3/Target/Options.def"
  add("tess_domain", getName(target.tessDomain),
      "triangles, quads or isolines, if the shader does not say");
  return text;
}

Output translate::listCapabilities(const Job &) {
  std::string text;
  raw_string_ostream os(text);
  spirv::printFeatureTable(
      to_vector(map_range(adreno::allGPUs(), getSPIRVFeatures)), os);
  return text;
}
