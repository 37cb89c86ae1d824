//===- Module.cpp - What an application knows of its SPIR-V ---------------===//

#include "Module.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace ir3::run::vulkan;
using spv::Decoration;
using enum spv::Op;

/// More elements than any interface has room for.
constexpr uint32_t maxVaryings = 1024;

StringRef Instruction::getString(size_t first) const {
  ArrayRef words =
      ArrayRef(operands).drop_front(std::min(first, operands.size()));
  StringRef text(reinterpret_cast<const char *>(words.data()),
                 words.size() * sizeof(uint32_t));
  return text.substr(0, text.find('\0'));
}

Expected<Module> Module::parse(StringRef bytes) {
  Module module;
  std::vector<uint32_t> words;
  endianness order =
      bytes.starts_with("\x07") ? endianness::big : endianness::little;
  for (; bytes.size() >= 4; bytes = bytes.drop_front(4))
    words.push_back(support::endian::read32(bytes.data(), order));
  if (!bytes.empty() || words.size() < module.header.size() ||
      words[0] != spv::MagicNumber)
    return createStringError("it is not SPIR-V");
  std::copy_n(words.begin(), module.header.size(), module.header.begin());

  for (ArrayRef rest = ArrayRef(words).drop_front(module.header.size());
       !rest.empty();) {
    size_t count = rest[0] >> spv::WordCountShift;
    if (count == 0 || count > rest.size())
      return createStringError("an instruction has a wrong length");
    module.instructions.push_back(
        {spv::Op(rest[0] & spv::OpCodeMask),
         SmallVector<uint32_t, 4>(rest.slice(1, count - 1))});
    rest = rest.drop_front(count);
  }

  // It means nothing to the run, and may name a language that is newer than
  // the validator or the driver.
  erase_if(module.instructions, [](const Instruction &in) {
    return in.op == OpSource || in.op == OpSourceContinued;
  });
  for (const Instruction &in : module.instructions) {
    if (in.op == OpFunction)
      break;
    if (in.op == OpDecorate)
      module.decorations[{in[0], std::nullopt, Decoration(in[1])}] = in[2];
    else if (in.op == OpMemberDecorate)
      module.decorations[{in[0], in[1], Decoration(in[2])}] = in[3];
    else if (in.op >= OpTypeVoid && in.op <= OpTypeFunction)
      module.definitions[in[0]] = in;
    else if (in.op >= OpConstantTrue && in.op <= OpVariable)
      module.definitions[in[1]] = in;
    else if (in.op == OpGroupDecorate)
      for (auto [key, value] : std::map(module.decorations))
        if (auto [group, member, decoration] = key; group == in[0])
          for (Id target : drop_begin(in.operands))
            module.decorations[{target, member, decoration}] = value;
  }
  return module;
}

std::vector<uint32_t> Module::serialize() const {
  std::vector<uint32_t> words(header.begin(), header.end());
  for (const auto &[op, operands] : instructions) {
    words.push_back((operands.size() + 1) << spv::WordCountShift |
                    uint32_t(op));
    append_range(words, operands);
  }
  return words;
}

bool Module::select(StringRef name, Stage stage) {
  // Stages are in the order of SPIR-V's execution models.
  for (const Instruction &in : instructions)
    if (in.op == OpEntryPoint && in[0] == uint32_t(stage) &&
        in.getString(2) == name)
      entry = in[1];
  findUses();
  return entry != 0;
}

/// The operands of `in` that may be variables outside functions.
static ArrayRef<uint32_t> getPointers(const Instruction &in) {
  auto take = [&](size_t first, size_t count = SIZE_MAX) {
    return ArrayRef(in.operands)
        .drop_front(std::min(first, in.operands.size()))
        .take_front(count);
  };
  if (is_contained({OpStore, OpCopyMemory}, in.op))
    return take(0, 2);
  if (in.op == OpAtomicStore || in.op == OpReturnValue)
    return take(0, 1);
  if (is_contained({OpFunctionCall, OpSelect, OpPhi, OpPtrEqual, OpPtrNotEqual,
                    OpPtrDiff},
                   in.op))
    return take(2);
  if (in.op == OpExtInst)
    return take(4);
  if (is_contained({OpLoad, OpImageTexelPointer, OpCopyObject}, in.op) ||
      (in.op >= OpAccessChain && in.op <= OpArrayLength) ||
      (in.op >= OpAtomicLoad && in.op <= OpAtomicXor) ||
      is_contained({OpAtomicFAddEXT, OpAtomicFMinEXT, OpAtomicFMaxEXT}, in.op))
    return take(2, 1);
  return {};
}

void Module::findUses() {
  std::map<Id, size_t> starts;
  for (auto [index, in] : enumerate(instructions))
    if (in.op == OpFunction)
      starts[in[1]] = index + 1;
  auto getBody = [&](Id function) {
    return ArrayRef(instructions)
        .drop_front(starts.contains(function) ? starts[function]
                                              : instructions.size())
        .take_until(
            [](const Instruction &in) { return in.op == OpFunctionEnd; });
  };

  // Where each image, sampler or pointer to one may come from.
  std::multimap<Id, Id> sources;
  std::vector<std::pair<Id, Access>> pending;
  SetVector<uint64_t> functions;
  functions.insert(entry);
  for (size_t next = 0; next < functions.size(); ++next) {
    for (const Instruction &in : getBody(functions[next])) {
      bool isChain = in.op == OpAccessChain || in.op == OpInBoundsAccessChain;
      for (Id pointer : getPointers(in)) {
        uses.emplace(pointer, isChain && (*this)[in[3]].op == OpConstant
                                  ? std::optional((*this)[in[3]][2])
                                  : std::nullopt);
        if (isChain || in.op == OpLoad || in.op == OpCopyObject)
          sources.emplace(in[1], pointer);
      }
      if (in.op == OpStore) {
        sources.emplace(in[0], in[1]);
      } else if (in.op == OpSampledImage) {
        sources.insert({{in[1], in[2]}, {in[1], in[3]}});
      } else if (in.op == OpFunctionCall) {
        functions.insert(in[2]);
        for (auto [index, parameter] : enumerate(getBody(in[2]).take_while(
                 [](const auto &in) { return in.op == OpFunctionParameter; })))
          sources.emplace(parameter[1], in[3 + index]);
      } else if (is_contained({OpImageSampleDrefImplicitLod,
                               OpImageSampleDrefExplicitLod,
                               OpImageSampleProjDrefImplicitLod,
                               OpImageSampleProjDrefExplicitLod,
                               OpImageDrefGather},
                              in.op)) {
        pending.emplace_back(in[2], Compare);
      } else if (in.op == OpImageRead) {
        pending.emplace_back(in[2], Read);
      } else if (in.op == OpImageWrite) {
        pending.emplace_back(in[0], Write);
      }
    }
  }
  while (!pending.empty()) {
    auto [image, access] = pending.back();
    pending.pop_back();
    if (accessed.emplace(image, access).second)
      for (auto [id, source] : make_range(sources.equal_range(image)))
        pending.emplace_back(source, access);
  }
}

const Instruction &Module::operator[](Id id) const {
  static const Instruction nothing;
  auto found = definitions.find(id);
  return found == definitions.end() ? nothing : found->second;
}

std::optional<uint32_t>
Module::getDecoration(Id id, Decoration decoration,
                      std::optional<uint32_t> member) const {
  auto found = decorations.find({id, member, decoration});
  if (found == decorations.end())
    return std::nullopt;
  return found->second;
}

const Instruction *Module::findMode(spv::ExecutionMode mode) const {
  for (const Instruction &in : instructions)
    if ((in.op == OpExecutionMode || in.op == OpExecutionModeId) &&
        in[0] == entry && in[1] == uint32_t(mode))
      return &in;
  return nullptr;
}

std::vector<Id> Module::getVariables(spv::StorageClass storage) const {
  std::vector<Id> variables;
  for (auto [id, index] : uses)
    if (const Instruction &in = (*this)[id]; in.op == OpVariable &&
                                             in[2] == uint32_t(storage) &&
                                             !is_contained(variables, id))
      variables.push_back(id);
  return variables;
}

Id Module::getPointee(Id variable) const {
  return (*this)[(*this)[variable][0]][2];
}

bool Module::usesMember(Id variable, uint32_t member) const {
  return uses.contains({variable, member}) ||
         uses.contains({variable, std::nullopt});
}

/// Appends the parts of `type` from `next` on, and moves `next` past them.
void Module::flatten(Id type, Varying &next,
                     std::vector<Varying> &varyings) const {
  const Instruction &in = (*this)[type];
  if (varyings.size() > maxVaryings)
    return;
  if (in.op == OpTypeStruct) {
    for (Id member : drop_begin(in.operands))
      flatten(member, next, varyings);
  } else if (in.op == OpTypeArray || in.op == OpTypeMatrix) {
    uint32_t count = in.op == OpTypeArray ? evaluate(in[2]).value_or(1) : in[2];
    for (count = std::min(count, maxVaryings); count != 0; --count)
      flatten(in[1], next, varyings);
  } else {
    next.scalar = in.op == OpTypeVector ? in[1] : type;
    next.count = in.op == OpTypeVector ? in[2] : 1;
    varyings.push_back(next);
    if (next.builtIn)
      ++next.component;
    else
      next.location += divideCeil(getPackedSize(type), 16);
  }
}

std::vector<Varying> Module::getVaryings(spv::StorageClass storage) const {
  std::vector<Varying> varyings;
  for (Id variable : getVariables(storage)) {
    Varying next{variable};
    auto place = [&](Id id) {
      if (auto builtIn = getDecoration(id, Decoration::BuiltIn, next.member))
        next.builtIn = spv::BuiltIn(*builtIn);
      next.location = getDecoration(id, Decoration::Location, next.member)
                          .value_or(next.location);
      next.component =
          getDecoration(id, Decoration::Component, next.member).value_or(0);
    };
    place(variable);
    Id type = getPointee(variable);
    if (!getDecoration(type, Decoration::Block)) {
      flatten(type, next, varyings);
      continue;
    }
    for (auto [index, member] : enumerate(drop_begin((*this)[type].operands))) {
      next.member = index;
      place(type);
      size_t before = varyings.size();
      flatten(member, next, varyings);
      if (!usesMember(variable, index))
        varyings.resize(before);
    }
  }
  return varyings;
}

static std::optional<uint32_t> fold(spv::Op op, ArrayRef<uint32_t> values) {
  if (op == OpSelect && values.size() == 3)
    return values[0] ? values[1] : values[2];
  if (values.size() != 2)
    return std::nullopt;
  uint32_t lhs = values[0], rhs = values[1];
  switch (op) {
  case OpIAdd:
    return lhs + rhs;
  case OpISub:
    return lhs - rhs;
  case OpIMul:
    return lhs * rhs;
  case OpUDiv:
    return rhs != 0 ? lhs / rhs : 0;
  case OpSDiv:
    return rhs != 0 ? int64_t(int32_t(lhs)) / int32_t(rhs) : 0;
  case OpIEqual:
    return lhs == rhs;
  case OpINotEqual:
    return lhs != rhs;
  default:
    return std::nullopt;
  }
}

std::optional<uint32_t> Module::evaluate(Id constant) const {
  if (auto id = getDecoration(constant, Decoration::SpecId);
      id && specialized.contains(*id))
    return specialized.at(*id);
  const Instruction &in = (*this)[constant];
  if (in.op == OpConstant || in.op == OpSpecConstant)
    return in[2];
  if (is_contained({OpConstantTrue, OpSpecConstantTrue}, in.op))
    return 1;
  if (is_contained({OpConstantFalse, OpSpecConstantFalse}, in.op))
    return 0;
  if (in.op != OpSpecConstantOp)
    return std::nullopt;
  if (spv::Op(in[2]) == OpCompositeExtract)
    return evaluate((*this)[in[3]][2 + in[4]]);
  SmallVector<uint32_t> values;
  for (Id operand : drop_begin(in.operands, 3)) {
    std::optional<uint32_t> value = evaluate(operand);
    if (!value)
      return std::nullopt;
    values.push_back(*value);
  }
  return fold(spv::Op(in[2]), values);
}

uint64_t Module::getPackedSize(Id type) const {
  const Instruction &in = (*this)[type];
  uint64_t size = 0;
  switch (in.op) {
  case OpTypeInt:
  case OpTypeFloat:
    return in[1] / 8;
  case OpTypeVector:
  case OpTypeMatrix:
    return getPackedSize(in[1]) * in[2];
  case OpTypeArray:
    return getPackedSize(in[1]) * evaluate(in[2]).value_or(1);
  case OpTypeStruct:
    for (Id member : drop_begin(in.operands))
      size += getPackedSize(member);
    return size;
  case OpTypePointer:
    return sizeof(uint64_t);
  default:
    // Vulkan counts a boolean as a word.
    return sizeof(uint32_t);
  }
}
