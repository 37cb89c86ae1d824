//===- Accesses.cpp - The registers that a Bifrost clause touches ---------===//
//
// How many staging registers TEXC and ST_CVT have depends on a descriptor that
// is one of their sources. So a walk through the code keeps what it knows of
// each register: a constant, or the format of the LEA that wrote it. It forgets
// all at the target of a branch.
//
//===----------------------------------------------------------------------===//

#include "ISA/Bifrost/Accesses.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

namespace ir3::bifrost {

std::string firstRegister(uint64_t registers) {
  return "r" + llvm::utostr(llvm::countr_zero(registers));
}

Accesses portAccesses(const Instruction &instruction) {
  Accesses accesses;
  for (Source source : instruction.usedSources())
    if (source.kind == Source::Register)
      accesses.reads |= 1ull << source.value % numRegisters;
  if (instruction.dest)
    accesses.writes = 1ull << instruction.dest.number % numRegisters;
  return accesses;
}

static void addRun(Accesses &accesses, unsigned first, Staging counts) {
  if (first + std::max(counts.reads, counts.writes) > numRegisters)
    accesses.overflows = true;
  first %= numRegisters;
  accesses.reads |= llvm::maskTrailingOnes<uint64_t>(counts.reads) << first;
  accesses.writes |= llvm::maskTrailingOnes<uint64_t>(counts.writes) << first;
}

static void addTexture(Accesses &accesses, unsigned first,
                       uint32_t descriptor) {
  auto field = [&](unsigned start, unsigned width) -> unsigned {
    return descriptor >> start & llvm::maskTrailingOnes<uint32_t>(width);
  };
  // The formats are f16 and f32 with four clamps each, and from 12 on two
  // integers of 16 bits and two of 32.
  auto results = [](unsigned format, unsigned mask) -> uint8_t {
    bool packed = format < 4 || format == 12 || format == 13;
    return llvm::divideCeil(llvm::popcount(mask), packed ? 2 : 1);
  };
  bool indicesInline = field(11, 1);
  if (!indicesInline && field(2, 2) == 1) {
    addRun(accesses, first, {0, results(field(25, 3), field(28, 4))});
    addRun(accesses, field(12, 6), {0, results(field(18, 3), field(21, 4))});
    return;
  }

  enum { GivenDerivatives = 4, Fetch = 6, Sample = 7 };
  enum { Gradient = 3, ExplicitLevel, Bias };
  unsigned operation = field(12, 3), dimensions = field(18, 2);
  unsigned level = field(20, 3);
  uint8_t reads = (dimensions == 3) + field(17, 1);
  if (operation == GivenDerivatives)
    reads += dimensions ? dimensions : 2;
  if (operation == Fetch || operation == Sample)
    reads += llvm::popcount(field(15, 2)); // The offsets and the reference.
  if (operation == Fetch ||
      (operation == Sample && (level == ExplicitLevel || level == Bias)))
    reads += 1;
  if (operation == Sample && level == Gradient)
    reads += 2;
  if (!indicesInline)
    reads += llvm::popcount(field(0, 2));
  addRun(accesses, first, {reads, results(field(24, 4), field(28, 4))});
}

static uint8_t colorRegisters(ColorType type) {
  using enum ColorType;
  return type == None                                         ? 0
         : llvm::is_contained({Float16, Int16, Uint16}, type) ? 2
                                                              : 4;
}

static void addBlend(Accesses &accesses, unsigned first, Source descriptor,
                     const ProgramInfo *info) {
  unsigned target =
      unsigned(descriptor.getSpecial()) - unsigned(blendDescriptor(0));
  if (!info || descriptor.kind != Source::SpecialWord ||
      target >= maxColorTargets)
    return addRun(accesses, first, {2, 0});
  addRun(accesses, first, {colorRegisters(info->fragment.colorTypes[target])});
  if (target == 0)
    addRun(accesses, 4, {colorRegisters(info->fragment.dualSourceType)});
}

namespace {
struct Known {
  std::optional<uint32_t> constant = {};
  /// It is a conversion descriptor for registers of this format.
  std::optional<RegisterFormat> format = {};
};
} // namespace

/// `descriptor` is what is known of the message's last source.
static Accesses accessesOf(const Tuple &tuple, unsigned first,
                           const Known &descriptor, const ProgramInfo *info) {
  Accesses accesses;
  Modifiers modifiers = tuple.add.modifiers;
  switch (tuple.add.opcode) {
  case Opcode::TEXC:
    if (descriptor.constant)
      addTexture(accesses, first, *descriptor.constant);
    else
      addRun(accesses, first, {0, 2});
    break;
  case Opcode::BLEND:
    addBlend(accesses, first, tuple.add.sources[1], info);
    break;
  case Opcode::ATOM_CX: {
    using enum Family;
    Family family = tuple.fma.info().family;
    bool returns = family == ATOM_C_RETURN || family == ATOM_C1_RETURN;
    addRun(accesses, first,
           {family == ATOM_C || family == ATOM_C_RETURN, uint8_t(2 * returns)});
    break;
  }
  case Opcode::ST_CVT:
  case Opcode::ST_TILE:
  case Opcode::LD_CVT:
  case Opcode::LD_TILE:
    // The one constant descriptor in use is that of a position.
    modifiers.setRegisterFormat(descriptor.format.value_or(
        descriptor.constant && tuple.add.opcode == Opcode::ST_CVT
            ? RegisterFormat::F32
            : RegisterFormat::F16));
    [[fallthrough]];
  default:
    addRun(accesses, first, *stagingOf(tuple.add.opcode, modifiers));
  }
  return accesses;
}

std::vector<Accesses> stagingAccesses(llvm::ArrayRef<Clause> code,
                                      const ProgramInfo *info) {
  llvm::BitVector isTarget(code.size());
  for (unsigned index = 0; index < code.size(); ++index)
    for (unsigned next : successorsOf(code, index))
      if (next != index + 1)
        isTarget.set(next);

  std::vector<Accesses> result(code.size());
  std::array<Known, numRegisters> registers;
  for (auto [index, clause, staging] : llvm::enumerate(code, result)) {
    if (isTarget[index])
      registers = {};
    std::array<Known, 2> previous, current;
    auto read = [&](Source source) -> Known {
      switch (source.kind) {
      case Source::Register:
        return registers[source.value % numRegisters];
      case Source::Stage:
        return current[0];
      case Source::PreviousFMA:
      case Source::PreviousADD:
        return previous[source.kind == Source::PreviousADD];
      default:
        return {source.constant()};
      }
    };

    for (const Tuple &tuple : clause.tuples) {
      previous = std::exchange(current, {});
      if (tuple.add.info().message != Message::None)
        staging = accessesOf(tuple, clause.header.staging,
                             read(tuple.add.sources[2]), info);
      for (Unit unit : bothUnits) {
        const Instruction &instruction = tuple[unit];
        if (instruction.opcode == Opcode::MOV_I32)
          current[unsigned(unit)] = read(instruction.sources[0]);
        if (instruction.dest)
          registers[instruction.dest.number % numRegisters] =
              current[unsigned(unit)];
      }
    }

    for (uint64_t left = staging.writes; left; left &= left - 1)
      registers[llvm::countr_zero(left)] = {};
    using enum Opcode;
    if (const Tuple *tuple = clause.messageTuple();
        tuple && !staging.overflows &&
        llvm::is_contained({LEA_ATTR, LEA_ATTR_IMM, LEA_ATTR_TEX},
                           tuple->add.opcode))
      registers[clause.header.staging + 2].format =
          tuple->add.modifiers.registerFormat();
  }
  return result;
}

} // namespace ir3::bifrost
