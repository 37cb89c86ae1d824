//===- Module.h - What an application knows of its SPIR-V -----------------===//
//
// Vulkan leaves it to the application to match a pipeline to its shaders. This
// reads just enough for that, and on purpose shares no code with the importer.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_MODULE_H
#define IR3_TOOLS_IR3_RUN_VULKAN_MODULE_H

#include "Shader/Stage.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <set>
#include <spirv/unified1/spirv.hpp11>
#include <vector>

namespace ir3::run::vulkan {

using Id = uint32_t;

struct Instruction {
  spv::Op op = spv::Op::OpNop;
  llvm::SmallVector<uint32_t, 4> operands;

  /// Zero, which is no id, past the end.
  uint32_t operator[](size_t index) const {
    return index < operands.size() ? operands[index] : 0;
  }
  llvm::StringRef getString(size_t first) const;
};

/// A scalar or a vector in a stage's inputs or outputs.
struct Varying {
  Id variable;
  /// The member that holds it, if the variable is a block.
  std::optional<uint32_t> member;
  std::optional<spv::BuiltIn> builtIn;
  /// In an array of built-ins, `component` is the index.
  uint32_t location = 0, component = 0;
  /// The type of its scalars, and their number.
  Id scalar = 0;
  uint32_t count = 1;
};

/// One entry point of a module. All but `parse` take the module to be valid.
class Module {
public:
  static llvm::Expected<Module> parse(llvm::StringRef bytes);
  std::vector<uint32_t> serialize() const;

  /// Returns whether there is such an entry point.
  bool select(llvm::StringRef name, Stage stage);

  /// The definition of a type, a constant or a variable outside functions.
  const Instruction &operator[](Id id) const;
  /// The first operand, or 0 for a decoration that has none.
  std::optional<uint32_t>
  getDecoration(Id id, spv::Decoration decoration,
                std::optional<uint32_t> member = std::nullopt) const;
  const Instruction *findMode(spv::ExecutionMode mode) const;

  /// The variables that the entry point uses statically.
  std::vector<Id> getVariables(spv::StorageClass storage) const;
  Id getPointee(Id variable) const;
  bool usesMember(Id variable, uint32_t member) const;
  /// What an op does with an image: `Compare` is for depths.
  enum Access : uint8_t { Compare, Read, Write };
  /// Whether a variable's image or sampler may be given to such an op.
  bool reaches(Id variable, Access access) const {
    return accessed.contains({variable, access});
  }
  /// Those that are used, each variable's in the order of its type.
  std::vector<Varying> getVaryings(spv::StorageClass storage) const;

  /// The value of an integer constant, with `specialized` applied. Absent if it
  /// takes an operation that sizes seldom do.
  std::optional<uint32_t> evaluate(Id constant) const;
  /// The bytes of a type without padding, or fewer if a length is unknown.
  uint64_t getPackedSize(Id type) const;

  std::array<uint32_t, 5> header = {};
  std::vector<Instruction> instructions;
  Id entry = 0;
  /// The bits of specialization constants, by SpecId.
  std::map<uint32_t, uint64_t> specialized;

private:
  void findUses();
  void flatten(Id type, Varying &next, std::vector<Varying> &varyings) const;

  std::map<Id, Instruction> definitions;
  using Decorated = std::tuple<Id, std::optional<uint32_t>, spv::Decoration>;
  std::map<Decorated, uint32_t> decorations;
  /// Pointers, each with the constant first index of an access, if it has one.
  std::set<std::pair<Id, std::optional<uint32_t>>> uses;
  std::set<std::pair<Id, Access>> accessed;
};

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_MODULE_H
