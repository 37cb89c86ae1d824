//===- Results.cpp - What a run left, and how another compares ------------===//
//
// Every value that was stored must be within its bounds, however wide they are,
// and every other byte unchanged. Only tight bounds count as agreement.
//
//===----------------------------------------------------------------------===//

#include "Results.h"

#include "llvm/Support/Endian.h"

#include <cstring>

using namespace ir3::exec;
using namespace ir3::exec::ref;
using llvm::ArrayRef;
using llvm::support::endian::read32le;

static constexpr size_t maxDifferences = 16;
static constexpr uint64_t vertexHeaderSize = sizeof(Texel);

static uint64_t getVertexSize(const amber::Pipeline &pipeline) {
  return sizeof(Texel) * (Vertex::Location0 + pipeline.vertexLocations);
}

static uint64_t readBits(ArrayRef<uint8_t> bytes, uint64_t offset,
                         const Estimate &like) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[offset], like.getNumBytes());
  return bits;
}

static std::string getPlace(mlir::Operation *op) {
  auto place =
      op ? op->getLoc()->findInstanceOf<mlir::FileLineColLoc>() : nullptr;
  if (!place || !place.getLine())
    return "";
  return (place.getFilename().getValue() + ":" + llvm::Twine(place.getLine()))
      .str();
}

static void countApart(Doubt doubt, Verdict &verdict) {
  ++(doubt == Doubt::Undefined ? verdict.undefined : verdict.unstable);
}

/// Compares one value with the one at `offset` of the other run.
static void judge(const Tracking &tracking, const Stored &stored,
                  const amber::Buffer &buffer, ArrayRef<uint8_t> bytes,
                  uint64_t offset, Verdict &verdict) {
  Estimate value = stored.value;
  // A driver may lose the sign even of a zero that the shader only passes on.
  value.hasEitherZero |= value.isFloat() && tracking.options.isOtherDevice &&
                         !tracking.keepsSignedZeros;
  uint64_t actual = readBits(bytes, offset, value);
  if (value.admits(actual)) {
    if (stored.op && value.isUseful())
      ++verdict.agreed;
    else if (stored.op)
      countApart(value.doubt, verdict);
    return;
  }
  if (++verdict.different > maxDifferences)
    return;
  double expected = Estimate::exact(value.bits, value.type).range.lo;
  bool isAbove = Estimate::exact(actual, value.type).range.lo > expected;
  double tolerance = value.isExact() ? 0
                     : isAbove       ? value.range.hi - expected
                                     : expected - value.range.lo;
  verdict.differences.push_back({&buffer, offset, value.getNumBytes(),
                                 value.isFloat(), value.bits, actual, tolerance,
                                 getPlace(stored.op)});
}

Results::Results(const Tracking &tracking) : tracking(tracking) {
  for (const amber::Buffer &buffer : tracking.script.buffers)
    if (getDoubt(buffer) == Doubt::None)
      tracking.buffers[buffer.index].forEachStored([&](const Stored &stored) {
        numComparable += stored.op && stored.value.isUseful();
      });
  if (tracking.vertexDoubt == Doubt::None)
    forEachVertex([&](uint64_t, const Outputs &outputs) {
      for (const Stored &word : outputs.words)
        numComparable += 4 * word.offset < getVertexSize(tracking.pipeline) &&
                         word.value.isUseful();
    });
}

Doubt Results::getDoubt(const amber::Buffer &buffer) const {
  const amber::Pipeline &pipeline = tracking.pipeline;
  auto isIt = [&](const amber::Attachment &attachment) {
    return attachment.buffer == &buffer;
  };
  // The device derives these from results that are compared themselves.
  if (llvm::is_contained(pipeline.feedback, &buffer) ||
      llvm::any_of(pipeline.resolveTargets, isIt))
    return Doubt::Rounding;
  if (!isIt(pipeline.depthStencil) && llvm::none_of(pipeline.colors, isIt))
    return Doubt::None;
  if (tracking.isCoverageOpen || tracking.options.stage != Stage::Fragment)
    return Doubt::Rounding;
  return tracking.vertexDoubt;
}

void Results::forEachVertex(
    llvm::function_ref<void(uint64_t, const Outputs &)> visit) const {
  if (!tracking.pipeline.vertices)
    return;
  ArrayRef<uint8_t> bytes =
      tracking.runner.getContents(*tracking.pipeline.vertices);
  if (bytes.size() < vertexHeaderSize || tracking.isCutShort)
    return;
  uint64_t size = getVertexSize(tracking.pipeline);
  uint64_t count = std::min<uint64_t>(read32le(bytes.data()),
                                      (bytes.size() - vertexHeaderSize) / size);
  for (uint64_t i = 0; i != count; ++i) {
    uint64_t offset = vertexHeaderSize + i * size;
    visit(offset, tracking.outputs[read32le(&bytes[offset + 4 * outputsWord])]);
  }
}

/// What is left of an output in a GPU that `storesWindowPosition`.
static Stored passThroughWindow(Stored word, ArrayRef<Outputs::Word> words) {
  Estimate value = word.value.bitcast(ScalarType::F32);
  if (word.offset == 4 * Vertex::PointSize) {
    word.value = value.relax();
    // It is clamped to the least size that a device must have.
    if (value.range.lo < 1)
      word.value = word.value.join(
          Estimate::exact(std::bit_cast<uint32_t>(1.0f), ScalarType::F32),
          Doubt::Rounding);
  }
  if (word.offset / 4 != Vertex::Position || value.isAny())
    return word;
  const auto *w = llvm::find_if(words, [](const Stored &other) {
    return other.offset == 4 * Vertex::Position + 3;
  });
  Interval size = w == words.end()
                      ? Interval()
                      : w->value.bitcast(ScalarType::F32).range.abs();
  // Within these limits a quotient neither overflows nor loses much to a flush.
  bool survives = size.lo > 0x1p-15 && size.hi < 0x1p40 &&
                  value.range.getMagnitude() < 0x1p100;
  word.value =
      survives ? Estimate::between(value.bits, ScalarType::F32,
                                   value.range.scatter(0x1p-21).widen(0x1p-80))
               : Estimate::any(value.bits, ScalarType::F32, Doubt::Rounding);
  return word;
}

void Results::compareVertices(ArrayRef<uint8_t> actual,
                              Verdict &verdict) const {
  const amber::Buffer &buffer = *tracking.pipeline.vertices;
  uint64_t size = getVertexSize(tracking.pipeline);
  auto getWords = [&](const Outputs &outputs) {
    return ArrayRef(outputs.words).take_while([&](const Stored &word) {
      return 4 * word.offset < size;
    });
  };
  if (tracking.vertexDoubt != Doubt::None)
    return forEachVertex([&](uint64_t, const Outputs &outputs) {
      for (size_t i = 0; i != getWords(outputs).size(); ++i)
        countApart(tracking.vertexDoubt, verdict);
    });
  if (actual.size() < vertexHeaderSize)
    return;
  uint32_t count = read32le(tracking.runner.getContents(buffer).data());
  judge(tracking, {Estimate::exact(count, ScalarType::I32)}, buffer, actual, 0,
        verdict);

  bool isAnyOrder = tracking.options.isOtherDevice &&
                    tracking.tessellation.domain != ir3::TessDomain::None;
  // Another order would have left other vertices out.
  if (isAnyOrder && vertexHeaderSize + count * size > actual.size()) {
    verdict.unstable += numComparable;
    return;
  }
  forEachVertex([&](uint64_t offset, const Outputs &outputs) {
    ArrayRef<Outputs::Word> words = getWords(outputs);
    size_t fewest = SIZE_MAX;
    for (uint64_t i = 0; isAnyOrder && fewest && i != count; ++i) {
      uint64_t other = vertexHeaderSize + i * size;
      size_t misses = llvm::count_if(words, [&](const Stored &word) {
        return !word.value.admits(read32le(&actual[other + 4 * word.offset]));
      });
      if (misses < fewest)
        std::tie(fewest, offset) = std::pair(misses, other);
    }
    for (const Stored &word : words)
      judge(tracking,
            tracking.options.storesWindowPosition
                ? passThroughWindow(word, words)
                : word,
            buffer, actual, offset + 4 * word.offset, verdict);
  });
}

void Results::compareBuffer(const amber::Buffer &buffer,
                            ArrayRef<uint8_t> actual, Verdict &verdict) const {
  const Region &region = tracking.buffers[buffer.index];
  if (Doubt doubt = getDoubt(buffer); doubt != Doubt::None)
    return region.forEachStored([&](const Stored &stored) {
      if (stored.op)
        countApart(doubt, verdict);
    });

  ArrayRef<uint8_t> expected = region.getBytes();
  uint64_t done = 0;
  auto compareUnwritten = [&](uint64_t end) {
    if (expected.slice(done, end - done) == actual.slice(done, end - done))
      return;
    while (done != end) {
      bool isWord = done % 4 == 0 && done + 4 <= end;
      Estimate like{.type = isWord ? ScalarType::I32 : ScalarType::I8};
      if (!region.isOpen(done, like.getNumBytes()))
        judge(tracking,
              {Estimate::exact(readBits(expected, done, like), like.type)},
              buffer, actual, done, verdict);
      else if (readBits(expected, done, like) != readBits(actual, done, like))
        ++verdict.unstable;
      done += like.getNumBytes();
    }
  };
  region.forEachStored([&](const Stored &stored) {
    compareUnwritten(stored.offset);
    judge(tracking, stored, buffer, actual, stored.offset, verdict);
    done = stored.offset + stored.value.getNumBytes();
  });
  compareUnwritten(expected.size());
}

Verdict Results::compare(const amber::Runner &other) const {
  Verdict verdict;
  if (tracking.isCutShort)
    return verdict;
  for (const amber::Buffer &buffer : tracking.script.buffers) {
    if (&buffer == tracking.pipeline.vertices)
      compareVertices(other.getContents(buffer), verdict);
    else
      compareBuffer(buffer, other.getContents(buffer), verdict);
  }
  return verdict;
}
