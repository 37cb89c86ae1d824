//===- Opcode.cpp - What is known of each Bifrost opcode ------------------===//

#include "Tables.h"
#include "llvm/ADT/StringMap.h"

using namespace ir3::bifrost::tables;
using llvm::ArrayRef;
using llvm::StringRef;

namespace ir3::bifrost {

#include "ISA/Bifrost/Tables.inc"

const FieldInfo &infoOf(Field field) {
  return fieldDetails[unsigned(field)].info;
}

SwizzleInfo infoOf(Swizzle swizzle) {
  StringRef digits = swizzleSpellings[unsigned(swizzle)];
  uint8_t bits = digits.consume_front("b")   ? 8
                 : digits.consume_front("h") ? 16
                                             : 32;
  if (bits == 32)
    return {32, 1, {}};
  SwizzleInfo info{bits, uint8_t(digits.size()), {}};
  for (auto [part, digit] : llvm::zip(info.from, digits))
    part = digit - '0';
  return info;
}

Swizzle findSwizzle(unsigned bits, ArrayRef<uint8_t> from) {
  if ((bits != 8 && bits != 16) || from.size() > 4)
    return Swizzle::None;
  char text[5] = {bits == 8 ? 'b' : 'h'};
  for (auto [lane, part] : llvm::enumerate(from))
    text[lane + 1] = '0' + part;
  auto *found = llvm::find(swizzleSpellings, StringRef(text, from.size() + 1));
  return found == std::end(swizzleSpellings)
             ? Swizzle::None
             : Swizzle(found - swizzleSpellings);
}

Condition mirror(Condition condition) {
  switch (condition) {
  case Condition::Gt:
    return Condition::Lt;
  case Condition::Ge:
    return Condition::Le;
  case Condition::Lt:
    return Condition::Gt;
  case Condition::Le:
    return Condition::Ge;
  default:
    return condition;
  }
}

std::optional<Opcode> findOpcode(StringRef mnemonic) {
  static const llvm::StringMap<Opcode> opcodes = [] {
    llvm::StringMap<Opcode> result;
    for (unsigned i = 0; i < numOpcodes; ++i)
      result[infoOf(Opcode(i)).mnemonic] = Opcode(i);
    return result;
  }();
  auto found = opcodes.find(mnemonic);
  return found == opcodes.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Opcode> findOpcode(Family family, OpcodeType type) {
  for (unsigned i = 0; i < numOpcodes; ++i)
    if (const OpcodeInfo &info = infoOf(Opcode(i));
        info.family == family && info.type == type)
      return Opcode(i);
  return std::nullopt;
}

static std::optional<unsigned> defaultOf(Opcode opcode, Field field) {
  for (const Default &entry : at(defaults, detailOf(opcode).defaults))
    if (entry.field == field)
      return entry.value;
  return std::nullopt;
}

unsigned valueOf(Opcode opcode, const Modifiers &modifiers, Field field) {
  unsigned value = modifiers.get(field);
  return value ? value : defaultOf(opcode, field).value_or(0);
}

Swizzle swizzleOf(Opcode opcode, const Modifiers &modifiers, unsigned source) {
  return Swizzle(
      valueOf(opcode, modifiers, Field(unsigned(Field::Swizzle0) + source)));
}

Modifiers canonicalize(Opcode opcode, Modifiers modifiers) {
  for (auto [field, value] : at(defaults, detailOf(opcode).defaults))
    if (modifiers.get(field) == value)
      modifiers.set(field, 0);
  return modifiers;
}

bool canReadStage(Opcode opcode, const Modifiers &modifiers, unsigned source,
                  const GPU &gpu) {
  if (!infoOf(opcode).allows(Unit::ADD, source, Route::Stage))
    return false;
  uint64_t allowed = detailOf(opcode).stageSwizzles[source];
  return !gpu.limitsStageSwizzles || !~allowed ||
         allowed >> unsigned(canonicalize(opcode, modifiers).swizzle(source)) &
             1;
}

bool canReadPrevious(Opcode opcode, Unit unit, unsigned source) {
  // ATEST has the bits, but must find the coverage in its register.
  return infoOf(opcode).allows(unit, source, Route::PreviousFMA) &&
         !(opcode == Opcode::ATEST && source == 0);
}

Message messageOf(Opcode opcode, const Modifiers &modifiers) {
  const OpcodeInfo &info = infoOf(opcode);
  if (info.family == Family::LOAD && modifiers.segment() == Segment::Ubo)
    return Message::Attribute;
  if (modifiers.specialVarying() == SpecialVarying::FragZ)
    return Message::DepthStencil;
  return info.message;
}

std::optional<Staging> stagingOf(Opcode opcode, const Modifiers &modifiers) {
  const OpcodeDetail &detail = detailOf(opcode);
  if (detail.stagingReads == elsewhere)
    return std::nullopt;
  auto count = [&](int registers) -> uint8_t {
    if (registers != byFormat)
      return registers;
    using enum RegisterFormat;
    bool packed =
        llvm::is_contained({F16, S16, U16}, modifiers.registerFormat());
    return llvm::divideCeil(modifiers.components(), packed ? 2 : 1);
  };
  return Staging{count(detail.stagingReads), count(detail.stagingWrites)};
}

bool isAvailable(Opcode opcode, const GPU &gpu) {
  switch (opcode) {
  case Opcode::CLPER_I32:
    return gpu.hasFullClper;
  case Opcode::CLPER_OLD_I32:
    return !gpu.hasFullClper;
  case Opcode::FRCP_F32:
  case Opcode::FRSQ_F32:
  case Opcode::FEXP_F32:
  case Opcode::FLOGD_F32:
    return gpu.hasFp32Transcendentals;
  default:
    return true;
  }
}

/// Whether Mesa's compiler never produces these bits, though it does produce
/// the opcode and each of the modifiers.
static bool isUnusedCombination(Opcode opcode, const Modifiers &modifiers) {
  const OpcodeInfo &info = infoOf(opcode);
  Swizzle first = modifiers.swizzle(0), second = modifiers.swizzle(1);
  using enum Family;
  switch (info.family) {
  case CSEL:
    return modifiers.condition() == Condition::Ge ||
           modifiers.condition() == Condition::Le;
  case BRANCHZ:
    return modifiers.condition() != Condition::Eq;
  case FMA:
    // It scales a level of detail of 16 bits.
    if (first == Swizzle::H0)
      first = Swizzle::None;
    [[fallthrough]];
  case FADD:
  case FCMP:
  case FROUND:
  case FREXPE:
  case FREXPM:
    return info.type.bits == 32 &&
           (first != Swizzle::None || second != Swizzle::None);
  case IADD:
  case ISUB:
    return second != Swizzle::None && infoOf(second).bits != info.type.bits;
  case RSHIFT_XOR:
    return true;
  case RSHIFT_AND:
    return info.type.lanes > 1 || modifiers.invert(1);
  case LSHIFT_AND:
  case RSHIFT_OR:
    return modifiers.invert(1);
  case LOAD:
    return modifiers.extend() == Extend::Sext;
  case IMUL:
    return modifiers.extend() != Extend::None;
  default:
    return false;
  }
}

static constexpr unsigned firstSpecialVarying = 20;

Evidence evidenceOf(Opcode opcode, const Modifiers &modifiers) {
  Evidence worst = detailOf(opcode).evidence;
  for (Field field : infoOf(opcode).fields) {
    const FieldDetail &detail = fieldDetails[unsigned(field)];
    unsigned value = modifiers.get(field);
    if (detail.unknown >> value & 1)
      return Evidence::Unknown;
    if (detail.inferred >> value & 1)
      worst = std::max(worst, Evidence::Inferred);
  }

  if (modifiers.index() >= firstSpecialVarying)
    return Evidence::Unknown;

  // Mesa's narrow loads fill a whole register.
  if ((opcode == Opcode::LOAD_I8 || opcode == Opcode::LOAD_I16) &&
      modifiers.destLane() != Swizzle::W0)
    return Evidence::Unknown;
  return isUnusedCombination(opcode, modifiers)
             ? std::max(worst, Evidence::Inferred)
             : worst;
}

StringRef tables::spell(Opcode opcode, const Modifiers &modifiers,
                        Field field) {
  const FieldInfo &info = infoOf(field);
  unsigned value = valueOf(opcode, modifiers, field);
  if (info.kind == FieldInfo::Immediate || value == defaultOf(opcode, field) ||
      info.spellings[value] == "none")
    return "";
  return info.spellings[value];
}

std::optional<Field> tables::parse(ArrayRef<Field> fields, Modifiers &modifiers,
                                   StringRef word, int source) {
  for (Field field : fields) {
    const FieldInfo &info = infoOf(field);
    if (info.kind == FieldInfo::Immediate || info.source != source ||
        word == "none")
      continue;
    auto *found = llvm::find(info.spellings, word);
    if (found == info.spellings.end())
      continue;
    modifiers.set(field, found - info.spellings.begin());
    return field;
  }
  return std::nullopt;
}

llvm::SmallVector<StringRef, 4>
spellModifiers(Opcode opcode, const Modifiers &modifiers, int source) {
  llvm::SmallVector<StringRef, 4> words;
  for (Field field : infoOf(opcode).fields)
    if (infoOf(field).source == source)
      if (StringRef word = spell(opcode, modifiers, field); !word.empty())
        words.push_back(word);
  return words;
}

bool parseModifier(Opcode opcode, Modifiers &modifiers, StringRef word,
                   int source) {
  return parse(infoOf(opcode).fields, modifiers, word, source).has_value();
}

std::optional<Field> findImmediate(Opcode opcode, StringRef label) {
  for (Field field : infoOf(opcode).fields)
    if (const FieldInfo &info = infoOf(field);
        info.kind == FieldInfo::Immediate && info.spellings[0] == label)
      return field;
  return std::nullopt;
}

} // namespace ir3::bifrost
