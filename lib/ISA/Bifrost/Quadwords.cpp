//===- Quadwords.cpp - The fields of a clause, spread over its bytes ------===//
//
// A tuple has 78 bits, a header 45 and a constant 60, and a quadword has 120
// after its tag. So they are cut up, in a way that depends on the number of
// tuples. Each format below lists the pieces of one quadword, and the same list
// both packs and unpacks it.
//
//===----------------------------------------------------------------------===//

#include "Quadwords.h"
#include "ISA/Bifrost/Encoding.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using llvm::ArrayRef;
using llvm::createStringError;
using llvm::maskTrailingOnes;

namespace ir3::bifrost {
namespace {

/// Up to 128 bits: a quadword, or one of the things that are cut up.
struct Bits {
  uint64_t words[2] = {};

  uint64_t get(unsigned start, unsigned width) const {
    uint64_t value = words[start / 64] >> start % 64;
    if (start % 64 + width > 64)
      value |= words[1] << (64 - start);
    return value & maskTrailingOnes<uint64_t>(width);
  }
  void put(unsigned start, unsigned width, uint64_t value) {
    words[start / 64] |= value << start % 64;
    if (start % 64 + width > 64)
      words[1] |= value >> (64 - start);
  }
  bool operator==(const Bits &) const = default;
};

/// Tuples 0 to 7 come first.
enum Part : uint8_t { HeaderPart = maxTuples, K0, M, NumParts };
using Parts = std::array<Bits, NumParts>;

struct Piece {
  uint8_t part = 0, from = 0, width = 0;
  /// Its place in the quadword.
  uint8_t at = 0;
};

struct Format {
  /// The bits of the tag that no piece holds.
  uint8_t tag;
  std::array<Piece, 7> pieces;
};

} // namespace

/// In the tag of a format that may be the last: it is.
static constexpr uint8_t stopBit = 0x40;

// A tuple's first 75 bits are whole, or cut into a head and a tail. Its top
// three go wherever there is room.
static constexpr Piece low(uint8_t tuple) { return {tuple, 0, 64, 8}; }
static constexpr Piece high(uint8_t tuple) { return {tuple, 64, 11, 72}; }
static constexpr Piece head(uint8_t part) { return {part, 0, 45, 83}; }
static constexpr Piece tail(uint8_t tuple) { return {tuple, 45, 30, 83}; }
static constexpr Piece top(uint8_t tuple, uint8_t at) {
  return {tuple, 75, 3, at};
}

/// Tuple `t`, and the head of `next`.
static constexpr Format withHead(uint8_t tag, uint8_t t, uint8_t next) {
  return {tag, {low(t), high(t), top(t, 0), head(next)}};
}
/// The tail of tuple `t`, and all of constant 0.
static constexpr Format tailAndConstant(uint8_t tag, uint8_t t) {
  return {tag, {tail(t), top(t, 125), {K0, 4, 60, 8}, {M, 0, 4, 68}}};
}
/// The tail of tuple `t`, and all of the next.
static constexpr Format tailAndTuple(uint8_t tag, uint8_t t) {
  return {tag,
          {tail(t), top(t, 125), low(t + 1), high(t + 1), top(t + 1, 122)}};
}
/// The same, and the start of constant 0.
static constexpr Format startsConstant(uint8_t tag, uint8_t t) {
  return {tag,
          {tail(t), top(t, 0), low(t + 1), high(t + 1), top(t + 1, 3),
           Piece{K0, 4, 15, 113}}};
}
/// Tuple `t`, and the rest of constant 0.
static constexpr Format endsConstant(uint8_t tag, uint8_t t) {
  return {tag, {low(t), high(t), top(t, 0), {K0, 19, 45, 83}}};
}

// The numbers are Mesa's.
static constexpr Format format0a = withHead(0x28, 0, HeaderPart),
                        format0b = withHead(0x08, 0, HeaderPart),
                        format1 = {0x03, {low(1), high(1), top(1, 125)}},
                        format2 = withHead(0x20, 1, 2),
                        format3 = tailAndConstant(0x04, 2),
                        format4a = tailAndTuple(0x01, 2),
                        format4b = tailAndTuple(0x05, 2),
                        format5 = startsConstant(0x80, 2),
                        format6 = endsConstant(0x10, 4),
                        format7 = withHead(0x60, 4, 5),
                        format8 = tailAndConstant(0x06, 5),
                        format9 = tailAndTuple(0x07, 5),
                        format10 = startsConstant(0xc0, 5),
                        format11 = endsConstant(0x18, 7);

namespace {
struct Sequence {
  ClauseShape shape;
  std::array<const Format *, 6> formats;
  /// The tag of each quadword of two constants, which is Mesa's format 12.
  std::array<uint8_t, 3> constantTags;
};
} // namespace

/// By the number of tuples, less one.
static constexpr Sequence sequences[] = {
    {{1, false, false, 2}, {&format0b}, {0x30}},
    {{2, false, false, 2}, {&format0a, &format1}, {0x31}},
    {{3, true, true, 3}, {&format0a, &format2, &format3}, {0x33}},
    {{3, false, false, 4}, {&format0a, &format2, &format4b}, {0x32, 0x35}},
    {{4, true, false, 5},
     {&format0a, &format2, &format5, &format6},
     {0x34, 0x38}},
    {{5, true, true, 6},
     {&format0a, &format2, &format4a, &format7, &format8},
     {0x37, 0x3b, 0x3e}},
    {{5, false, false, 6},
     {&format0a, &format2, &format4a, &format7, &format9},
     {0x36, 0x3a, 0x3d}},
    {{6, true, false, 5},
     {&format0a, &format2, &format4a, &format7, &format10, &format11},
     {0x39, 0x3c}},
};

const ClauseShape &clauseShape(unsigned numTuples) {
  assert(numTuples >= 1 && numTuples <= maxTuples);
  return sequences[numTuples - 1].shape;
}

unsigned ClauseBits::quadwords() const {
  return clauseShape(tuples.size()).quadwords + constants.size() / 2;
}

static Bits packQuadword(const Format &format, const Parts &parts) {
  Bits quadword = {{format.tag, 0}};
  for (auto [part, from, width, at] : format.pieces)
    quadword.put(at, width, parts[part].get(from, width));
  return quadword;
}

// The fields of a tuple.
static constexpr unsigned portBits = 35, fmaBits = 23, addBits = 20;

void packClause(const ClauseBits &clause, std::vector<uint8_t> &bytes) {
  const Sequence &sequence = sequences[clause.tuples.size() - 1];
  Parts parts;
  for (auto [tuple, bits] : llvm::zip(clause.tuples, parts)) {
    bits.put(0, portBits, tuple.ports);
    bits.put(portBits, fmaBits, tuple.fma);
    bits.put(portBits + fmaBits, addBits, tuple.add);
  }
  parts[HeaderPart].words[0] = clause.header;
  parts[M].words[0] = clause.firstModifier;
  ArrayRef<uint64_t> constants = clause.constants;
  if (sequence.shape.holdsConstant)
    parts[K0].words[0] = constants.consume_front();

  size_t start = bytes.size();
  unsigned size = clause.quadwords(), forTuples = sequence.shape.quadwords;
  bytes.resize(start + size * quadwordBytes);
  for (unsigned i = 0; i < size; ++i) {
    Bits quadword;
    if (i < forTuples) {
      quadword = packQuadword(*sequence.formats[i], parts);
    } else {
      quadword.words[0] = sequence.constantTags[i - forTuples];
      quadword.put(8, 60, constants.consume_front() >> 4);
      quadword.put(68, 60, constants.consume_front() >> 4);
    }
    if (i + 1 == size)
      quadword.words[0] |= stopBit;
    uint8_t *out = &bytes[start + i * quadwordBytes];
    llvm::support::endian::write64le(out, quadword.words[0]);
    llvm::support::endian::write64le(out + 8, quadword.words[1]);
  }
}

static Bits readQuadword(ArrayRef<uint8_t> bytes, unsigned index) {
  const uint8_t *in = &bytes[index * quadwordBytes];
  return {{llvm::support::endian::read64le(in),
           llvm::support::endian::read64le(in + 8)}};
}

/// Nothing unless the quadwords have these formats, with zeros in other bits.
static std::optional<Parts> unpackTuples(ArrayRef<uint8_t> bytes,
                                         const Sequence &sequence) {
  unsigned count = sequence.shape.quadwords;
  if (bytes.size() < count * quadwordBytes)
    return std::nullopt;
  Parts parts;
  for (unsigned i = 0; i < count; ++i) {
    Bits quadword = readQuadword(bytes, i);
    if (i + 1 == count)
      quadword.words[0] &= ~uint64_t(stopBit);
    for (auto [part, from, width, at] : sequence.formats[i]->pieces)
      parts[part].put(from, width, quadword.get(at, width));
    if (packQuadword(*sequence.formats[i], parts) != quadword)
      return std::nullopt;
  }
  return parts;
}

llvm::Expected<ClauseBits> unpackClause(ArrayRef<uint8_t> bytes) {
  for (auto [index, sequence] : llvm::enumerate(sequences)) {
    std::optional<Parts> parts = unpackTuples(bytes, sequence);
    if (!parts)
      continue;
    ClauseBits clause;
    clause.header = (*parts)[HeaderPart].words[0];
    clause.firstModifier = (*parts)[M].words[0];
    for (const Bits &bits : ArrayRef(*parts).take_front(index + 1))
      clause.tuples.push_back(
          {bits.get(0, portBits), uint32_t(bits.get(portBits, fmaBits)),
           uint32_t(bits.get(portBits + fmaBits, addBits))});
    if (sequence.shape.holdsConstant)
      clause.constants.push_back((*parts)[K0].words[0]);

    for (unsigned i = sequence.shape.quadwords;
         !(bytes[(i - 1) * quadwordBytes] & stopBit); ++i) {
      if (bytes.size() < (i + 1) * quadwordBytes)
        return createStringError("the code ends within the clause");
      Bits quadword = readQuadword(bytes, i);
      if (clause.constants.size() >= sequence.shape.maxConstants ||
          (quadword.get(0, 8) & ~stopBit) !=
              sequence.constantTags[i - sequence.shape.quadwords])
        return createStringError(
            "its quadword " + llvm::Twine(i) +
            " does not have the tag of its next constants");
      clause.constants.push_back(quadword.get(8, 60) << 4);
      clause.constants.push_back(quadword.get(68, 60) << 4);
    }
    return clause;
  }
  return createStringError("the bytes are not a whole clause in any format");
}

/// Calls `visit(member, start, width)` for each field.
template <typename H, typename Visit>
static void visitHeader(H &header, Visit visit) {
  visit(header.flush, 5, 2);
  visit(header.suppressInfinity, 7, 1);
  visit(header.suppressNaN, 8, 1);
  visit(header.exceptions, 9, 2);
  visit(header.flow, 11, 3);
  visit(header.endHelpers, 15, 1);
  visit(header.prefetchNext, 16, 1);
  visit(header.stagingBarrier, 17, 1);
  visit(header.staging, 18, 6);
  visit(header.waits, 24, 8);
  visit(header.slot, 32, 3);
  visit(header.message, 35, 5);
  visit(header.nextMessage, 40, 5);
}

uint64_t packHeader(const Header &header) {
  uint64_t bits = 0;
  visitHeader(header, [&](auto value, unsigned start, unsigned width) {
    bits |= (uint64_t(value) & maskTrailingOnes<uint64_t>(width)) << start;
  });
  return bits;
}

llvm::Expected<Header> unpackHeader(uint64_t bits) {
  Header header;
  visitHeader(header,
              [&]<typename T>(T &value, unsigned start, unsigned width) {
                value = T(bits >> start & maskTrailingOnes<uint64_t>(width));
              });
  if (packHeader(header) != bits)
    return createStringError("the header has a reserved bit set");
  for (Message type : {header.message, header.nextMessage})
    if (type > Message::Wide ||
        (type > Message::Tile && type < Message::DepthStencil))
      return createStringError("the header has a reserved type of message");
  return header;
}

} // namespace ir3::bifrost
