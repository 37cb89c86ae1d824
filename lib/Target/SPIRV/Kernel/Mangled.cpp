//===- Mangled.cpp - Built-ins that a producer leaves as imports ----------===//
//
// LLVM's back end does not translate a few of OpenCL C's functions. Their names
// are mangled as in C++: `_Z`, the length of the name, the name, and a code for
// each parameter. Only that code says whether an integer is signed.
//
//===----------------------------------------------------------------------===//

#include "Maths.h"

#include "llvm/ADT/StringSwitch.h"

using namespace ir3::spirv;
using nir::AtomicKind;

/// Whether the last parameter is of signed integers.
static bool endsSigned(StringRef parameters) {
  return !parameters.empty() && StringRef("acsil").contains(parameters.back());
}

static void emitFence(Unit &unit, nir::Scope memory = nir::Scope::Device,
                      nir::Scope execution = nir::Scope::None) {
  using enum nir::Semantics;
  nir::BarrierOp::create(unit.b, execution, memory,
                         Acquire | Release | Buffer | Shared | Image);
}

static bool importAtomicCall(Unit &unit, Instruction inst, StringRef name,
                             bool isSigned) {
  std::optional<AtomicKind> kind =
      llvm::StringSwitch<std::optional<AtomicKind>>(name)
          .Cases({"add", "sub", "inc", "dec"}, AtomicKind::Add)
          .Case("min", isSigned ? AtomicKind::Smin : AtomicKind::Umin)
          .Case("max", isSigned ? AtomicKind::Smax : AtomicKind::Umax)
          .Case("and", AtomicKind::And)
          .Case("or", AtomicKind::Or)
          .Case("xor", AtomicKind::Xor)
          .Case("xchg", AtomicKind::Exchange)
          .Case("cmpxchg", AtomicKind::CompareExchange)
          .Default(std::nullopt);
  if (!kind)
    return false;
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  mlir::Type type =
      in.getResultType(inst, *kind == AtomicKind::Exchange ? Numbers : Ints)
          .scalar;
  Place place = unit.getPlace(inst[4]);
  Value value = name == "inc"   ? b.constant(type, 1)
                : name == "dec" ? b.constant(type, ~uint64_t(0))
                                : in.getScalar(inst[5], type);
  Value comparator;
  if (name == "sub")
    value = b.ineg(value);
  if (name == "cmpxchg")
    comparator = std::exchange(value, in.getScalar(inst[6], type));
  in.define(inst, emitAtomic(unit, place, *kind, value, comparator));
  return true;
}

/// `name` is such as "uchar4_sat_rte".
static void importConversionCall(Unit &unit, Instruction inst, StringRef name,
                                 bool isFromSigned) {
  Conversion how{isFromSigned, !name.starts_with("u"), name.contains("_sat")};
  constexpr llvm::StringLiteral modes[] = {"_rte", "_rtz", "_rtp", "_rtn"};
  for (auto [number, mode] : llvm::enumerate(modes))
    if (name.ends_with(mode))
      how.rounding = getRounding(number);
  importConversion(unit, inst, inst[4], how);
}

/// `name` follows "dot_", as in "acc_sat_4x8packed_su_int".
static bool importPackedDot(Unit &unit, Instruction inst, StringRef name) {
  Importer &in = unit.in;
  bool accumulates = name.consume_front("acc_sat_");
  if (!name.consume_front("4x8packed_"))
    return false;
  Value x = in.getScalar(inst[4], in.i32), y = in.getScalar(inst[5], in.i32);
  Value sum = accumulates ? in.getScalar(inst[6], in.i32) : in.b.i32(0);
  if (name.starts_with("us"))
    std::swap(x, y);
  nir::Opcode opcode = name.starts_with("uu")   ? nir::Opcode::UDot4x8
                       : name.starts_with("ss") ? nir::Opcode::SDot4x8
                                                : nir::Opcode::SUDot4x8;
  in.define(inst,
            in.b.alu(opcode, {x, y, sum},
                     accumulates ? nir::AluFlags::Sat : nir::AluFlags::None));
  return true;
}

static bool importBuiltIn(Unit &unit, Instruction inst, StringRef name,
                          StringRef parameters) {
  size_t numArguments = inst.from(4).size();
  if (name.consume_front("atomic_fetch_")) {
    // Any order is taken for the strongest.
    emitFence(unit);
    bool isKnown = importAtomicCall(
        unit, inst, name.split('_').first,
        endsSigned(parameters.split("_Atomic").second.take_front()));
    emitFence(unit);
    return isKnown;
  }
  if (name.consume_front("atomic_") || name.consume_front("atom_"))
    return importAtomicCall(unit, inst, name, endsSigned(parameters));
  if (name.consume_front("dot_"))
    return importPackedDot(unit, inst, name);
  if (name == "sub_group_barrier") {
    emitFence(unit,
              numArguments > 1 ? nir::Scope::Device : nir::Scope::Subgroup,
              nir::Scope::Subgroup);
    return true;
  }
  if (llvm::is_contained({"mem_fence", "read_mem_fence", "write_mem_fence"},
                         name)) {
    emitFence(unit);
    return true;
  }
  if (name == "get_fence") {
    // The flags for local and global memory together suit any pointer.
    unit.in.define(inst, unit.b.i32(3));
    return true;
  }
  if (name == "mad" || name.starts_with("vloada_half")) {
    importCallAs(unit, inst,
                 name == "mad" ? OpenCLLIB::Mad : OpenCLLIB::Vloada_halfn);
    return true;
  }
  if (name.consume_front("convert_")) {
    importConversionCall(unit, inst, name, endsSigned(parameters));
    return true;
  }
  if (name.consume_front("get_image_channel_")) {
    importImageFormat(unit, inst, inst[4], name == "order");
    return true;
  }
  if (name.consume_front("read_image") && numArguments <= 3) {
    bool hasSampler = numArguments == 3;
    importImageRead(unit, inst, inst[4], hasSampler ? inst[5] : 0,
                    inst[5 + hasSampler], name == "i");
    return true;
  }
  if (name.consume_front("write_image") && numArguments == 3) {
    importImageWrite(unit, inst[4], inst[5], inst[6], name == "i");
    return true;
  }
  return false;
}

void ir3::spirv::importExternalCall(Unit &unit, Instruction inst) {
  StringRef symbol = unit.getLinkageName(inst[3]), rest = symbol, name = symbol;
  // Our own front end puts this before the names that it hides from LLVM.
  rest.consume_front("opencl.");
  if (size_t length = 0;
      rest.consume_front("_Z") && !rest.consumeInteger(10, length)) {
    name = rest.take_front(length);
    if (importBuiltIn(unit, inst, name, rest.substr(length)))
      return;
  }
  if (llvm::is_contained({"__to_global", "__to_local", "__to_private"}, name))
    return importCheckedCast(unit, inst, inst[4]);
  if (name.contains("enqueue") || name.contains("_queue") ||
      name.starts_with("ndrange_"))
    return unit.binary.refuse("feature: device-side enqueue");
  if (name.contains("_pipe"))
    return unit.binary.refuse("feature: pipes");
  unit.binary.refuse("call of '" + name.take_front(256) +
                     "', which the module does not define");
}
