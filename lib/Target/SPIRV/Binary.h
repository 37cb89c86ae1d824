//===- Binary.h - An index of a SPIR-V module -----------------------------===//
//
// One pass over the words finds where each id is defined, gathers decorations,
// and splits functions into blocks. Nothing is decoded or copied: the rest of
// the importer reads instructions in place.
//
// Errors are sticky. The first one is kept, accessors go on returning something
// harmless, and callers test `failed()` between instructions and wherever they
// cannot go on. That keeps checks out of the way of the translation.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_BINARY_H
#define IR3_LIB_TARGET_SPIRV_BINARY_H

#include "Grammar.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include "llvm/ADT/iterator_range.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace ir3::spirv {

class Binary;

/// A view of one instruction. Words are numbered as in the specification, from
/// the one that holds the opcode.
class Instruction {
public:
  Instruction() = default;
  Instruction(Binary *binary, const uint32_t *words)
      : binary(binary), words(words) {}

  explicit operator bool() const { return words; }
  bool operator==(const Instruction &) const = default;

  Op opcode() const { return Op(words[0] & spv::OpCodeMask); }
  unsigned size() const { return words[0] >> spv::WordCountShift; }
  /// Reading past the end is an error, and gives 0, which no id has.
  uint32_t operator[](unsigned index) const {
    return index < size() ? words[index] : failTooShort();
  }
  /// The words from `index` on, if any.
  llvm::ArrayRef<uint32_t> from(unsigned index) const {
    return llvm::ArrayRef(words, size()).drop_front(std::min(index, size()));
  }
  /// The literal string that starts at word `index`. One without its final
  /// zero ends with the instruction.
  llvm::StringRef text(unsigned index, size_t maxLength = SIZE_MAX) const;
  /// Counted in words from the start of the module.
  size_t offset() const;

  // An instruction is its own iterator.
  Instruction operator*() const { return *this; }
  Instruction &operator++() { return *this = next(); }
  Instruction next() const { return {binary, words + size()}; }

private:
  uint32_t failTooShort() const;

  Binary *binary = nullptr;
  const uint32_t *words = nullptr;
};

using InstructionRange = llvm::iterator_range<Instruction>;

/// The decorations of an id or a member that have a bearing on us.
class Decorations {
public:
  bool has(Decoration decoration) const { return present & getBit(decoration); }
  std::optional<uint32_t> get(Decoration decoration) const {
    if (!has(decoration))
      return std::nullopt;
    return values[getValueIndex(decoration)];
  }
  static bool hasValue(Decoration decoration) {
    return getValueIndex(decoration) < numValued;
  }
  void add(Decoration decoration, uint32_t value);
  void add(const Decorations &other);

private:
  static constexpr Decoration valued[] = {
      Decoration::SpecId,         Decoration::ArrayStride,
      Decoration::MatrixStride,   Decoration::BuiltIn,
      Decoration::Stream,         Decoration::Location,
      Decoration::Component,      Decoration::Index,
      Decoration::Binding,        Decoration::DescriptorSet,
      Decoration::Offset,         Decoration::FPRoundingMode,
      Decoration::XfbBuffer,      Decoration::XfbStride,
      Decoration::FPFastMathMode, Decoration::InputAttachmentIndex};
  static constexpr unsigned numValued = std::size(valued);

  static constexpr unsigned getValueIndex(Decoration decoration) {
    return std::find(valued, valued + numValued, decoration) - valued;
  }
  static constexpr uint64_t getBit(Decoration decoration) {
    if (decoration == Decoration::NonUniform)
      return uint64_t(1) << 63;
    return unsigned(decoration) < 63 ? uint64_t(1) << unsigned(decoration) : 0;
  }

  uint64_t present = 0;
  std::array<uint32_t, numValued> values = {};
};

struct BasicBlock {
  Instruction label;
  /// OpSelectionMerge or OpLoopMerge, if the block has one.
  Instruction merge;
  /// Null if the block ends in nothing that we know.
  Instruction terminator;

  InstructionRange body() const { return {label.next(), terminator}; }
};

struct Function {
  Instruction header;
  Instruction end;
  std::vector<BasicBlock> blocks;

  Id id() const { return header[2]; }
  InstructionRange instructions() const { return {header, end}; }
};

enum class InstructionSet { GLSL, DebugInfo, NonSemantic, Unknown };

class Binary {
public:
  explicit Binary(llvm::ArrayRef<uint8_t> bytes);
  Binary(const Binary &) = delete;

  struct Error {
    std::string message;
    /// Null if the fault is in the module as a whole.
    Instruction at;
    bool isRefusal = false;
  };

  /// Records an error at the current instruction, unless there is one already.
  void fail(const llvm::Twine &message);
  /// Fails for a module that may well be valid: "unsupported WHAT".
  void refuse(const llvm::Twine &what);
  /// Fails unless `condition` holds, and returns it.
  bool check(bool condition, const llvm::Twine &message) {
    if (!condition)
      fail(message);
    return condition;
  }
  bool checkLimit(uint64_t amount, uint64_t limit, const llvm::Twine &what) {
    if (amount > limit)
      fail(what + " exceeds the limit of " + llvm::Twine(limit));
    return amount <= limit;
  }
  bool failed() const { return error.has_value(); }

  std::optional<Error> error;
  /// The instruction that errors are blamed on.
  Instruction current;

  /// The N of SPIR-V 1.N.
  unsigned getMinorVersion() const { return words[1] >> 8 & 0xff; }
  Id getBound() const { return ids.size(); }
  /// Null if `id` is not defined.
  Instruction getDefinition(Id id) {
    return id < ids.size() ? getInstruction(ids[id].definition) : Instruction();
  }
  /// From OpName, or empty.
  llvm::StringRef getDebugName(Id id);
  /// Names an id in a message: "%12", or "%12 ('color')".
  std::string describe(Id id);
  const Decorations &getDecorations(Id id) const {
    return decorations[id < ids.size() ? ids[id].decorations : 0];
  }
  const Decorations &getDecorations(Id id, uint32_t member) const {
    return decorations[memberDecorations.lookup(uint64_t(id) << 32 | member)];
  }
  /// Fails and returns null if `id` is not a function with a body.
  const Function *getFunction(Id id);
  /// Fails if `id` is not a block of `function`.
  std::optional<unsigned> getBlockIndex(const Function &function, Id id);
  InstructionSet getInstructionSet(Id id) const;
  /// Whether `instruction` only carries debug information or the like.
  bool isNonSemantic(Instruction instruction) const;

  /// Every instruction, or all those before the damage that stopped the reader.
  InstructionRange instructions() const { return {first, last}; }

  llvm::SmallVector<Instruction, 8> capabilities;
  llvm::SmallVector<Instruction, 2> entryPoints;
  llvm::SmallVector<Instruction, 4> executionModes;
  /// Types, constants, global variables, and whatever else may stand among
  /// them.
  std::vector<Instruction> declarations;

private:
  friend class Instruction;

  struct IdRecord {
    uint32_t definition = 0;
    uint32_t name = 0;
    uint32_t decorations = 0;
    /// Of a function or a block; for an instruction set, which one it is.
    uint32_t index = 0;
  };

  Instruction getInstruction(uint32_t offset) {
    return offset ? Instruction(this, &words[offset]) : Instruction();
  }
  bool readHeader(llvm::ArrayRef<uint8_t> bytes);
  void readInstructions();
  void readGlobal(Instruction instruction);
  void readLocal(Instruction instruction, Function &function);
  void readDecoration(Instruction instruction);
  void recordResult(Instruction instruction);
  IdRecord &getRecord(Id id);
  Decorations &getOrCreate(uint32_t &index);

  std::vector<uint32_t> words;
  Instruction first, last;
  std::vector<IdRecord> ids;
  /// The first is shared by everything that has no decoration.
  std::vector<Decorations> decorations{1};
  llvm::DenseMap<uint64_t, uint32_t> memberDecorations;
  std::vector<Function> functions;
  bool hasMemoryModel = false;
};

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_BINARY_H
