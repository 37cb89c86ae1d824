//===- Binary.cpp - An index of a SPIR-V module ---------------------------===//

#include "Binary.h"
#include "Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/bit.h"

#include <cstring>

using namespace ir3::spirv;
using llvm::StringRef;
using llvm::Twine;

constexpr unsigned headerWords = 5;

static_assert(llvm::endianness::native == llvm::endianness::little,
              "strings are read in place");

StringRef Instruction::text(unsigned index, size_t maxLength) const {
  llvm::ArrayRef<uint32_t> rest = from(index);
  StringRef text(reinterpret_cast<const char *>(rest.data()), rest.size() * 4);
  return text.take_front(maxLength).split('\0').first;
}

size_t Instruction::offset() const { return words - binary->words.data(); }

uint32_t Instruction::failTooShort() const {
  binary->fail(getName(opcode()) + " has too few operands");
  return 0;
}

void Decorations::add(Decoration decoration, uint32_t value) {
  present |= getBit(decoration);
  if (hasValue(decoration))
    values[getValueIndex(decoration)] = value;
}

void Decorations::add(const Decorations &other) {
  present |= other.present;
  for (Decoration decoration : valued)
    if (std::optional<uint32_t> value = other.get(decoration))
      add(decoration, *value);
}

Binary::Binary(llvm::ArrayRef<uint8_t> bytes) {
  if (readHeader(bytes))
    readInstructions();
}

void Binary::fail(const Twine &message) {
  if (!error)
    error = {message.str(), current};
}

void Binary::refuse(const Twine &what) {
  if (!error)
    error = {("unsupported " + what).str(), current, /*isRefusal=*/true};
}

bool Binary::readHeader(llvm::ArrayRef<uint8_t> bytes) {
  if (!checkLimit(bytes.size(), limits::moduleBytes,
                  "the module's size in bytes") ||
      !check(bytes.size() >= 4, "not a SPIR-V module: it is too short"))
    return false;
  words.resize(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), words.size() * 4);
  if (words[0] == llvm::byteswap(uint32_t(spv::MagicNumber)))
    for (uint32_t &word : words)
      word = llvm::byteswap(word);

  if (!check(words[0] == spv::MagicNumber,
             "not a SPIR-V module: the magic number is wrong") ||
      !check(bytes.size() % 4 == 0 && words.size() >= headerWords,
             "the module is truncated: it ends within a word or its header"))
    return false;

  unsigned major = words[1] >> 16, minor = words[1] >> 8 & 0xff;
  if (!check(major == 1 && minor <= 6, "SPIR-V version " + Twine(major) + "." +
                                           Twine(minor) +
                                           " is not one of 1.0 to 1.6") ||
      !checkLimit(words[3], limits::idBound, "the id bound"))
    return false;
  ids.resize(std::max(words[3], 1u));
  return true;
}

void Binary::readInstructions() {
  Function *function = nullptr;
  first = last = Instruction(this, words.data() + headerWords);
  for (size_t offset = headerWords; offset < words.size() && !failed();
       offset += current.size(), ++last) {
    current = last;
    if (!check(current.size() > 0, "an instruction has a length of 0") ||
        !check(current.size() <= words.size() - offset,
               "the module is truncated within an instruction"))
      return;
    recordResult(current);

    if (current.opcode() == Op::OpFunction) {
      check(!function, "a function starts inside another");
      getRecord(current[2]).index = functions.size();
      function = &functions.emplace_back(Function{current});
    } else if (!function) {
      readGlobal(current);
    } else if (current.opcode() == Op::OpFunctionEnd) {
      std::exchange(function, nullptr)->end = current;
    } else {
      readLocal(current, *function);
    }
  }
  check(!function, "the module is truncated within a function");
  current = {};
  check(hasMemoryModel, "the module has no OpMemoryModel; is it truncated?");
}

Binary::IdRecord &Binary::getRecord(Id id) {
  if (id > 0 && id < ids.size())
    return ids[id];
  fail("id %" + Twine(id) + " is outside the module's bound");
  return ids[0];
}

/// Which word of an instruction is the id of its result, or 0.
static uint8_t findResultWord(Op opcode) {
  bool hasResult, hasType;
  spv::HasResultAndType(opcode, &hasResult, &hasType);
  if (opcode == recent::opFma ||
      (opcode >= recent::opConstantCompositeReplicate &&
       opcode <= recent::opCompositeConstructReplicate))
    hasResult = hasType = true;
  return hasResult ? 1 + hasType : 0;
}

void Binary::recordResult(Instruction instruction) {
  static const auto ofCore = [] {
    std::array<uint8_t, 512> table;
    for (auto [opcode, word] : llvm::enumerate(table))
      word = findResultWord(Op(opcode));
    return table;
  }();
  Op opcode = instruction.opcode();
  unsigned word = size_t(opcode) < ofCore.size() ? ofCore[size_t(opcode)]
                                                 : findResultWord(opcode);
  if (!word)
    return;
  Id id = instruction[word];
  IdRecord &record = getRecord(id);
  if (record.definition)
    fail("id %" + Twine(id) + " is defined twice");
  record.definition = instruction.offset();
}

void Binary::readGlobal(Instruction instruction) {
  switch (instruction.opcode()) {
  case Op::OpCapability:
    return capabilities.push_back(instruction);
  case Op::OpEntryPoint:
    return entryPoints.push_back(instruction);
  case Op::OpExecutionMode:
  case Op::OpExecutionModeId:
    return executionModes.push_back(instruction);
  case Op::OpMemoryModel:
    hasMemoryModel = true;
    return;
  case Op::OpExtInstImport:
    getRecord(instruction[1]).index =
        unsigned(llvm::StringSwitch<InstructionSet>(instruction.text(2))
                     .Case("GLSL.std.450", InstructionSet::GLSL)
                     .StartsWith("NonSemantic.Shader.DebugInfo.",
                                 InstructionSet::DebugInfo)
                     .StartsWith("NonSemantic.", InstructionSet::NonSemantic)
                     .Case("OpenCL.DebugInfo.100", InstructionSet::NonSemantic)
                     .Default(InstructionSet::Unknown));
    return;
  case Op::OpName:
    getRecord(instruction[1]).name = instruction.offset();
    return;
  case Op::OpDecorate:
  case Op::OpMemberDecorate:
  case Op::OpGroupDecorate:
  case Op::OpGroupMemberDecorate:
    return readDecoration(instruction);
  // An extension matters only through the capabilities and opcodes it adds.
  case Op::OpExtension:
  case Op::OpSource:
  case Op::OpSourceContinued:
  case Op::OpSourceExtension:
  case Op::OpString:
  case Op::OpMemberName:
  case Op::OpModuleProcessed:
  case Op::OpDecorationGroup:
  case Op::OpDecorateId:
  case Op::OpDecorateString:
  case Op::OpMemberDecorateString:
    return;
  default:
    if (!isNonSemantic(instruction))
      declarations.push_back(instruction);
    checkLimit(declarations.size(), limits::steps,
               "the number of declarations");
  }
}

void Binary::readLocal(Instruction instruction, Function &function) {
  Op opcode = instruction.opcode();
  if (opcode == Op::OpLabel) {
    getRecord(instruction[1]).index = function.blocks.size();
    function.blocks.push_back({instruction});
    return;
  }
  if (function.blocks.empty() || function.blocks.back().terminator) {
    check(isNonSemantic(instruction) ||
              (opcode == Op::OpFunctionParameter && function.blocks.empty()),
          "an instruction is outside any block");
    return;
  }
  switch (opcode) {
  case Op::OpSelectionMerge:
  case Op::OpLoopMerge:
    function.blocks.back().merge = instruction;
    break;
  case Op::OpBranch:
  case Op::OpBranchConditional:
  case Op::OpSwitch:
  case Op::OpReturn:
  case Op::OpReturnValue:
  case Op::OpKill:
  case Op::OpTerminateInvocation:
  case Op::OpUnreachable:
    function.blocks.back().terminator = instruction;
    break;
  default:
    break;
  }
}

Decorations &Binary::getOrCreate(uint32_t &index) {
  if (!index) {
    index = decorations.size();
    checkLimit(index, limits::decorated, "the number of decorated things");
    decorations.emplace_back();
  }
  return decorations[index];
}

void Binary::readDecoration(Instruction instruction) {
  auto ofId = [&](Id id) -> Decorations & {
    return getOrCreate(getRecord(id).decorations);
  };
  auto ofMember = [&](Id id, uint32_t member) -> Decorations & {
    uint64_t checkedId = &getRecord(id) - ids.data();
    return getOrCreate(memberDecorations[checkedId << 32 | member]);
  };
  auto add = [&](Decorations &target, unsigned word) {
    auto decoration = Decoration(instruction[word]);
    target.add(decoration,
               Decorations::hasValue(decoration) ? instruction[word + 1] : 0);
  };

  if (instruction.opcode() == Op::OpDecorate)
    return add(ofId(instruction[1]), 2);
  if (instruction.opcode() == Op::OpMemberDecorate)
    return add(ofMember(instruction[1], instruction[2]), 3);

  Decorations group = getDecorations(instruction[1]);
  if (instruction.opcode() == Op::OpGroupDecorate) {
    for (Id target : instruction.from(2))
      ofId(target).add(group);
    return;
  }
  for (unsigned word = 2; word < instruction.size(); word += 2)
    ofMember(instruction[word], instruction[word + 1]).add(group);
}

StringRef Binary::getDebugName(Id id) {
  if (id >= ids.size() || !ids[id].name)
    return "";
  return getInstruction(ids[id].name).text(2, limits::nameBytes);
}

std::string Binary::describe(Id id) {
  std::string text = "%" + std::to_string(id);
  if (StringRef name = getDebugName(id); !name.empty())
    text += " ('" + name.str() + "')";
  return text;
}

const Function *Binary::getFunction(Id id) {
  Instruction header = getDefinition(id);
  if (header && header.opcode() == Op::OpFunction &&
      !functions[ids[id].index].blocks.empty())
    return &functions[ids[id].index];
  fail(describe(id) + " is not a function that the module defines" +
       (header ? "" : "; is it truncated?"));
  return nullptr;
}

std::optional<unsigned> Binary::getBlockIndex(const Function &function, Id id) {
  if (Instruction label = getDefinition(id)) {
    unsigned index = ids[id].index;
    if (index < function.blocks.size() && function.blocks[index].label == label)
      return index;
  }
  fail(describe(id) + " is not a block of this function");
  return std::nullopt;
}

InstructionSet Binary::getInstructionSet(Id id) const {
  if (id < ids.size() && ids[id].definition &&
      Op(words[ids[id].definition] & spv::OpCodeMask) == Op::OpExtInstImport)
    return InstructionSet(ids[id].index);
  return InstructionSet::Unknown;
}

bool Binary::isNonSemantic(Instruction instruction) const {
  Op opcode = instruction.opcode();
  if (opcode == Op::OpExtInst || opcode == recent::opExtInstWithForwardRefs) {
    InstructionSet set = getInstructionSet(instruction[3]);
    return set == InstructionSet::DebugInfo ||
           set == InstructionSet::NonSemantic;
  }
  return opcode == Op::OpLine || opcode == Op::OpNoLine || opcode == Op::OpNop;
}
