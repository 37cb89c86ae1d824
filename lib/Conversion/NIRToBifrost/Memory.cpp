//===- Memory.cpp - Loads, stores, atomics and barriers -------------------===//
//
// A message takes a finished address: there is no offset, index or scale. For a
// buffer that is a 64-bit sum, which Mesa computes with an addition, a
// comparison for the carry and another addition. Here the high word is chosen
// between the buffer's own and the next, so that each access after the first
// costs two instructions:
//
//   start = base.low + offset      shared by neighbouring accesses
//   next  = base.high + 1          shared by all to the buffer
//   low   = start + constant
//   high  = low < base.low ? next : base.high
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/NIR/Analysis/Ranges.h"

namespace ir3::bifrost {

using Pair = Selector::Pair;

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

namespace {
/// For a pushed high word, the next one.
struct NextHighWords : llvm::SmallDenseMap<Value, Value> {};
} // namespace

/// In a loop, it is computed once at the top of the shader.
static Value getNextHighWord(Selector &s, Value high, bool isInLoop) {
  if (!isInLoop)
    return s.add(high, 1);
  Value &next = s.getState<NextHighWords>()[high];
  if (!next) {
    mlir::OpBuilder::InsertionGuard guard(s.builder);
    s.builder.setInsertionPoint(
        s.result.getEntryPoint(s.role).front().getTerminator());
    next = s.add(high, 1);
  }
  return next;
}

static Pair addWithCarry(Selector &s, Pair address, Value offset,
                         uint32_t constant, bool isInLoop) {
  if (getImmediate(offset) == 0 && !constant)
    return address;
  auto [low, high] = address;
  if (s.allows(Opcode::SHADDXL_U32)) {
    InstOp sum =
        s.create(Opcode::SHADDXL_U32, 2, {low, s.add(offset, constant), high});
    return {sum->getResult(0), sum->getResult(1)};
  }
  Value sum = getImmediate(offset) ? s.add(low, s.add(offset, constant))
                                   : s.add(s.add(offset, low), constant);
  Modifiers wrapped = Modifiers().setCondition(Condition::Lt);
  // The choice would hold a third register for an address that takes two.
  if (!isFree(high))
    return {sum, s.add(high, s.alu(Opcode::ICMP_U32, {sum, low}, wrapped))};
  return {sum,
          s.alu(Opcode::CSEL_U32,
                {sum, low, getNextHighWord(s, high, isInLoop), high}, wrapped)};
}

Pair Selector::addToAddress(Pair address, Value offset, uint32_t constant) {
  return addWithCarry(*this, address, offset, constant, /*isInLoop=*/false);
}

/// Unlike a buffer's, this offset does not wrap at 32 bits.
static Pair getGlobalAddress(Selector &s, nir::AccessOpInterface access,
                             int64_t base) {
  ArrayRef<Value> words = s.getAll(access.getAddress());
  Pair address = {words[0], words[1]};
  unsigned shift = access.getShift();
  nir::Range range = s.getRanges().get(access.getOffset());
  Value offset = getScaledOffset(s, access);
  if (has(access.getAccess(), nir::Access::Near) ||
      (int64_t(range.min << shift) + base >= 0 &&
       llvm::isUInt<32>((range.max << shift) + std::max<int64_t>(base, 0))))
    return s.addToAddress(address, offset, base);

  if (!range.fitsIn(32 - shift))
    address[1] =
        s.add(address[1], s.shift(s.get(access.getOffset()), int(shift) - 32));
  address = s.addToAddress(s.addToAddress(address, offset), s.imm(base));
  return {address[0], s.add(address[1], uint32_t(base >> 32))};
}

static Segment getSegment(nir::Space space) {
  return space == nir::Space::Workgroup ? Segment::Wls
         : space == nir::Space::Private ? Segment::Tl
                                        : Segment::None;
}

/// The two sources of a message for the bytes of `access` from `skipped` on.
static Pair getAddress(Selector &s, nir::AccessOpInterface access,
                       unsigned skipped = 0) {
  int64_t base = int64_t(access.getBase()) + skipped;
  if (access.getSpace() == nir::Space::Global)
    return getGlobalAddress(s, access, base);
  Value offset = getScaledOffset(s, access);
  if (access.getSpace() != nir::Space::Storage)
    return {s.add(offset, uint32_t(base)), s.imm(0)};
  Values buffer = s.readDescriptor(s.getDescriptor(access.getHandle()),
                                   descriptor_field::bufferAddress, 2);
  return addWithCarry(s, {buffer[0], buffer[1]}, offset, base,
                      access->getParentOfType<nir::LoopOp>());
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

static Opcode getAccessOpcode(Family family, unsigned bytes) {
  static constexpr struct {
    unsigned bytes;
    Opcode load, store;
  } sizes[] = {{4, Opcode::LOAD_I32, Opcode::STORE_I32},
               {16, Opcode::LOAD_I128, Opcode::STORE_I128},
               {8, Opcode::LOAD_I64, Opcode::STORE_I64},
               {2, Opcode::LOAD_I16, Opcode::STORE_I16},
               {1, Opcode::LOAD_I8, Opcode::STORE_I8},
               {12, Opcode::LOAD_I96, Opcode::STORE_I96},
               {6, Opcode::LOAD_I48, Opcode::STORE_I48},
               {3, Opcode::LOAD_I24, Opcode::STORE_I24}};
  for (auto [size, load, store] : sizes)
    if (size == bytes)
      return family == Family::LOAD ? load : store;
  llvm_unreachable("no message has this size");
}

/// How many of `bytes` the next message moves.
static unsigned getPieceSize(unsigned bytes) {
  return bytes < 4 || bytes == 6 ? bytes : std::min(bytes & ~3U, 16U);
}

InstOp Selector::load(Segment segment, Pair address, unsigned bytes) {
  InstDesc desc = {Modifiers().setSegment(segment), segment == Segment::Ubo};
  if (bytes <= 2)
    desc.modifiers.setDestLane(Swizzle::W0).setExtend(Extend::Zext);
  return create(getAccessOpcode(Family::LOAD, bytes),
                llvm::divideCeil(bytes, 4), {address[0], address[1]}, desc);
}

static bool isPlainAccess(nir::AccessOpInterface access) {
  return !nir::isReadOnly(access.getSpace()) && !access.getBound() &&
         access.getSpace() != nir::Space::Function;
}

static constexpr const char *notPlain =
    "it is in another space, or has a bound";

static LogicalResult selectLoad(nir::LoadOp op, Selector &s) {
  if (!isPlainAccess(op))
    return s.refuse(notPlain);
  bool isVolatile = nir::has(op.getAccess(), nir::Access::Volatile);
  Values words;
  for (unsigned done = 0, size = nir::getByteSize(op.getType());
       done != size;) {
    unsigned bytes = getPieceSize(size - done);
    InstOp load =
        s.load(getSegment(op.getSpace()), getAddress(s, op, done), bytes);
    load.desc().isVolatile = isVolatile;
    load.desc().reorderable =
        !isVolatile && nir::has(op.getAccess(), nir::Access::Readonly);
    llvm::append_range(words, load->getResults());
    done += bytes;
  }
  return s.define(op, words);
}

static LogicalResult selectStore(nir::StoreOp op, Selector &s) {
  if (!isPlainAccess(op))
    return s.refuse(notPlain);
  Segment segment = getSegment(op.getSpace());
  s.info.writesMemory |= segment == Segment::None;
  ArrayRef<Value> words = s.getAll(op.getValue());
  for (unsigned done = 0, size = nir::getByteSize(op.getDataType());
       done != size;) {
    unsigned bytes = getPieceSize(size - done);
    auto [low, high] = getAddress(s, op, done);
    s.message(getAccessOpcode(Family::STORE, bytes), 0, {low, high},
              words.slice(done / 4, llvm::divideCeil(bytes, 4)),
              Modifiers().setSegment(segment));
    done += bytes;
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Atomics and barriers
//===----------------------------------------------------------------------===//

static AtomicOp getAtomicOp(nir::AtomicKind kind) {
  using K = nir::AtomicKind;
  using enum AtomicOp;
  static constexpr std::pair<K, AtomicOp> operations[] = {
      {K::Add, Aadd},   {K::Smin, Asmin}, {K::Umin, Aumin}, {K::Smax, Asmax},
      {K::Umax, Aumax}, {K::And, Aand},   {K::Or, Aor},     {K::Xor, Axor}};
  for (auto [known, operation] : operations)
    if (known == kind)
      return operation;
  llvm_unreachable("it exchanges, or has been lowered");
}

Value Selector::atomic(nir::AtomicKind kind, Pair address, Value value,
                       Value comparator, Segment segment) {
  info.writesMemory |= segment == Segment::None;
  auto [low, high] = address;
  Modifiers inSegment = Modifiers().setSegment(segment);
  if (kind == nir::AtomicKind::Exchange)
    return message(Opcode::AXCHG_I32, 1, {low, high}, value, inSegment)
        ->getResult(0);
  if (kind == nir::AtomicKind::CompareExchange)
    return message(Opcode::ACMPXCHG_I32, 1, {low, high}, {value, comparator},
                   inSegment)
        ->getResult(0);

  if (segment != Segment::None)
    address = segmentAddress(segment, low);
  AtomicOp operation = getAtomicOp(kind), sent = operation;
  // Counting needs no operand.
  if (std::optional<uint32_t> step = getImmediate(value);
      operation == AtomicOp::Aadd && (step == 1 || step == ~0U)) {
    sent = step == 1 ? AtomicOp::Ainc : AtomicOp::Adec;
    value = {};
  }
  // The hardware merges the lanes' operations, and ATOM_POST parts them again.
  InstOp merged = Builder::atomic(sent, address, value, /*returns=*/true);
  return alu(Opcode::ATOM_POST_I32,
             {merged->getResult(0), merged->getResult(1)},
             Modifiers().setAtomicOp(operation));
}

static LogicalResult selectAtomic(nir::AtomicOp op, Selector &s) {
  if (!isPlainAccess(op) || op.getSpace() == nir::Space::Private ||
      nir::isFloatLike(op.getType()))
    return s.refuse("it has yet to be lowered");
  if (getWidth(op) != 32)
    return s.unsupported("atomics on " + llvm::Twine(getWidth(op)) + " bits");
  Value comparator = op.getComparator();
  return s.define(op, s.atomic(op.getKind(), getAddress(s, op),
                               s.get(op.getValue()),
                               comparator ? s.get(comparator) : Value(),
                               getSegment(op.getSpace())));
}

static LogicalResult selectBarrier(nir::BarrierOp op, Selector &s) {
  if (op.getExecutionScope() < nir::Scope::Workgroup ||
      s.info.stage != Stage::Compute) {
    s.fence();
    return success();
  }
  s.info.hasBarrier = true;
  s.message(Opcode::BARRIER, 0, {});
  return success();
}

void populateMemoryPatterns(SelectionPatterns &patterns) {
  patterns.add("select-load", selectLoad);
  patterns.add("select-store", selectStore);
  patterns.add("select-atomic", selectAtomic);
  patterns.add("select-barrier", selectBarrier);
}

} // namespace ir3::bifrost
