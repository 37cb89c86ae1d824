//===- Options.h - What a shader is compiled for ----------------*- C++ -*-===//
//
// The GPU and the pipeline around the shader, as one plain value. What every
// back end understands is a member. What only one does is a setting, by name.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SHADER_OPTIONS_H
#define IR3_SHADER_OPTIONS_H

#include "Shader/Layout.h"
#include "Shader/Stage.h"

#include <map>
#include <optional>
#include <string>

namespace ir3 {

/// An option that is a flag or a number.
struct OptionInfo {
  /// `Log` is a debug switch that prints, which a cached program would not do.
  enum class Kind : uint8_t { Number, Flag, Debug, Log };

  llvm::StringRef name;
  llvm::StringRef summary;
  Kind kind = Kind::Flag;
  int64_t initial = 0;
  int64_t lowest = 0;
  int64_t highest = 1;
};

/// The value of a back end's own option.
struct Setting {
  int64_t value = 0;
  bool isFlag = false;

  bool operator==(const Setting &) const = default;
};

struct TargetOptions {
  /// Chooses the back end too.
  std::string gpu = "a750";
  /// Changes to what the GPU has, such as "-shfl,-preamble".
  std::string features;
  /// Without one, the layout is reflected from the shader.
  std::optional<PipelineLayout> layout;
  /// For a tessellation stage that does not declare the domain itself.
  TessDomain tessDomain = TessDomain::None;

#define IR3_FLAG(member, initial, name, summary) bool member = initial;
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  int32_t member = initial;
#include "Shader/Options.def"

  /// The back end's own options, where they differ from their defaults.
  std::map<std::string, Setting, std::less<>> settings;

  /// A member or a setting by its name; `initial` if there is neither.
  int64_t get(llvm::StringRef name, int64_t initial = 0) const;
  void set(const OptionInfo &option, int64_t value);

  /// Whether the debug switches ask for the listing of a shader of `stage`.
  bool wantsListing(Stage stage) const;

  bool operator==(const TargetOptions &) const = default;
};

/// Describes the members that Options.def lists.
llvm::ArrayRef<OptionInfo> getSharedOptions();

/// Null if there is none of that name.
const OptionInfo *findOption(llvm::ArrayRef<OptionInfo> options,
                             llvm::StringRef name);

/// The name of a setting that `options` lack or whose value they do not allow.
std::optional<llvm::StringRef>
findInvalidSetting(const TargetOptions &target,
                   llvm::ArrayRef<OptionInfo> options);

} // namespace ir3

#endif // IR3_SHADER_OPTIONS_H
