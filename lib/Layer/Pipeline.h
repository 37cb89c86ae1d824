//===- Pipeline.h - An application's pipeline, as plain values --*- C++ -*-===//

#ifndef IR3_LIB_LAYER_PIPELINE_H
#define IR3_LIB_LAYER_PIPELINE_H

#include "Compiler/Options.h"

namespace ir3::layer {

struct Shader {
  Stage stage = Stage::Compute;
  std::shared_ptr<const std::string> spirv;
  std::string entry;
  /// Only those that the module has, in order of id.
  std::vector<Specialization> specializations;
};

struct Layout : PipelineLayout {
  /// If not empty, what the layout holds that the rest cannot describe.
  std::string doubt;
};

struct Pipeline {
  std::vector<Shader> shaders;
  Layout layout;
  /// What else changes the code. Only the options of every back end are set.
  TargetOptions state;
  /// If not empty, what it asks for that the above cannot describe.
  std::string doubt;
};

/// The hash of the first module, as `ir3-stats` shows it, and then one of all
/// the rest. It is the same in every run.
std::string getName(const Pipeline &pipeline);

/// Writes each shader into `folder`, with the files that go beside it.
llvm::Error capture(const Pipeline &pipeline, llvm::StringRef folder);

} // namespace ir3::layer

#endif // IR3_LIB_LAYER_PIPELINE_H
