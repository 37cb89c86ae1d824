//===- Lists.cpp - The modes that describe the compiler -------------------===//

#include "Modes.h"

#include "Compiler/Backend.h"
#include "Compiler/Pipeline.h"
#include "Target/SPIRV/Features.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::translate;

Output translate::listGPUs(const Job &) {
  std::string text;
  raw_string_ostream os(text);
  ListSeparator blankLine("\n");
  for (const Backend *backend : getBackends())
    backend->printGPUs(os << blankLine);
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
  for (const OptionInfo &option : concat<const OptionInfo>(
           getSharedOptions(),
           cantFail(findBackend(target.gpu)).getOptions())) {
    int64_t value = target.get(option.name, option.initial);
    if (option.kind == OptionInfo::Kind::Number)
      add(option.name, value, option.summary);
    else
      add(option.name, bool(value), option.summary);
  }
  add("tess_domain", getName(target.tessDomain),
      "triangles, quads or isolines, if the shader does not say");
  return text;
}

Output translate::listCapabilities(const Job &job) {
  const Backend &backend = cantFail(findBackend(job.options.target.gpu));
  std::vector<TargetFeatures> gpus;
  for (StringRef gpu : backend.getGPUs())
    if (Error error = backend.getFeatures({.gpu = gpu.str()})
                          .moveInto(gpus.emplace_back()))
      return error;
  std::string text;
  raw_string_ostream os(text);
  spirv::printFeatureTable(gpus, os);
  return text;
}
