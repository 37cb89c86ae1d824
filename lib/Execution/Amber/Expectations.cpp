//===- Expectations.cpp - Compares buffers with what a script expects -----===//

#include "Expectations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <cmath>

using namespace ir3::exec;
using namespace ir3::exec::amber;
using llvm::ArrayRef;
using llvm::formatv;

constexpr Tolerance defaultFloatTolerance = {1e-6, true};
constexpr Tolerance defaultPixelTolerance = {0.002, false};

template <typename... Arguments>
static llvm::Error failure(const char *format, Arguments &&...arguments) {
  return llvm::createStringError(formatv(format, arguments...).str());
}

static std::string toString(double value) {
  return formatv("{0}", llvm::format("%g", value));
}

/// A percentage is of `reference`. NaN is close to NaN.
static bool isClose(double value, double reference, Tolerance tolerance) {
  if (!std::isfinite(value) || !std::isfinite(reference))
    return value == reference || (std::isnan(value) && std::isnan(reference));
  double scale = tolerance.isPercentage ? std::abs(reference) / 100 : 1;
  return std::abs(value - reference) <= tolerance.value * scale;
}

static bool holds(const ExpectValues &expect, const Scalar &scalar,
                  const Number &actual, const Number &expected) {
  CompareOp op = expect.op;
  if (expect.tolerance)
    return isClose(actual.real, expected.real, *expect.tolerance);
  if (scalar.kind == Scalar::Float &&
      (op == CompareOp::Equal || op == CompareOp::NotEqual))
    return isClose(actual.real, expected.real, defaultFloatTolerance) ==
           (op == CompareOp::Equal);

  std::partial_ordering order = actual.real <=> expected.real;
  if (scalar.kind == Scalar::Signed)
    order = int64_t(actual.integer) <=> int64_t(expected.integer);
  else if (scalar.kind == Scalar::Unsigned)
    order = actual.integer <=> expected.integer;
  return order != std::partial_ordering::unordered &&
         compare(op, (order > 0) - (order < 0), 0);
}

static std::string describe(const ExpectValues &expect, std::string value) {
  static constexpr const char *relations[] = {
      "",           "less than ",  "",         "at most ",
      "more than ", "other than ", "at least "};
  if (std::optional<Tolerance> tolerance = expect.tolerance)
    return value + " within " + toString(tolerance->value) +
           (tolerance->isPercentage ? "%" : "");
  return relations[unsigned(expect.op)] + value;
}

llvm::Error amber::check(const ExpectValues &expect, ArrayRef<uint8_t> bytes) {
  const DataType &type = expect.type;
  std::string first;
  size_t wrong = 0;
  for (auto [index, value] : llvm::enumerate(expect.values)) {
    const Scalar &scalar = type.getScalar(index);
    uint64_t element = expect.offset + type.getElementOffset(index);
    uint64_t byte = element + scalar.offset;
    if (byte + scalar.size > bytes.size())
      return failure("buffer '{0}' has {1} bytes, so no value at byte {2}",
                     expect.buffer->name, bytes.size(), byte);
    Number actual = scalar.load(&bytes[element]);
    Number expected = scalar.narrow(value);
    if (!holds(expect, scalar, actual, expected) && wrong++ == 0)
      first = formatv(
          "index {0} (byte {1}): expected {2}, actual {3}",
          expect.offset / type.getStride() * type.scalars.size() + index, byte,
          describe(expect, scalar.toString(expected)), scalar.toString(actual));
  }
  if (wrong == 0)
    return llvm::Error::success();
  return failure("EXPECT failed: '{0}' at {1}; {2} of {3} values differ",
                 expect.buffer->name, first, wrong, expect.values.size());
}

static double readComponent(const Channel &channel, const uint8_t *texel) {
  uint32_t bits = channel.decode(texel);
  if (channel.encoding == Encoding::SInt)
    return int32_t(bits);
  return channel.isInteger() ? double(bits) : std::bit_cast<float>(bits);
}

/// In the script's own terms: 0 to 255 for the range 0 to 1.
static std::string describeColor(ArrayRef<double> color) {
  auto scale = [](double value) {
    return toString(std::round(value * 255 * 100) / 100);
  };
  return "(" + llvm::join(llvm::map_range(color, scale), ", ") + ")";
}

llvm::Error amber::check(const ExpectPixels &expect, const ImageView &image) {
  const ImageLevel &level = image.levels[0];
  if (uint64_t(expect.x) + expect.width > level.width ||
      uint64_t(expect.y) + expect.height > level.height)
    return failure("the rectangle is not inside the {0}x{1} pixels of '{2}'",
                   level.width, level.height, expect.buffer->name);
  if (expect.layer >= level.depth)
    return failure("'{0}' has no layer {1}", expect.buffer->name, expect.layer);

  std::array<Tolerance, 4> tolerances;
  tolerances.fill(expect.tolerances.empty() ? defaultPixelTolerance
                                            : expect.tolerances[0]);
  if (expect.tolerances.size() == tolerances.size())
    llvm::copy(expect.tolerances, tolerances.begin());

  // A component that the format lacks is not checked.
  const llvm::SmallVector<double, 4> expected(expect.color.begin(),
                                              expect.color.end());
  llvm::SmallVector<double, 4> actual = expected;
  auto matches = [&](const uint8_t *texel) {
    bool close = true;
    for (const Channel &channel : image.format.channels) {
      if (channel.name >= expected.size())
        continue;
      actual[channel.name] = readComponent(channel, texel);
      close &= isClose(expected[channel.name], actual[channel.name],
                       tolerances[channel.name]);
    }
    return close;
  };

  std::string first;
  uint64_t wrong = 0;
  const uint8_t *lastMatch = nullptr;
  for (uint32_t y = expect.y; y < expect.y + expect.height; ++y) {
    for (uint32_t x = expect.x; x < expect.x + expect.width; ++x) {
      const uint8_t *texel =
          image.at({int32_t(x), int32_t(y), int32_t(expect.layer)});
      if (lastMatch && std::equal(texel, texel + image.format.size, lastMatch))
        continue;
      if (matches(texel))
        lastMatch = texel;
      else if (wrong++ == 0)
        first = formatv("pixel ({0}, {1}): expected {2}, actual {3}", x, y,
                        describeColor(expected), describeColor(actual));
    }
  }
  if (wrong == 0)
    return llvm::Error::success();
  return failure("EXPECT failed: '{0}' at {1}; {2} of {3} pixels differ",
                 expect.buffer->name, first, wrong,
                 uint64_t(expect.width) * expect.height);
}

static llvm::Error checkIdentical(const ExpectBuffers &expect,
                                  ArrayRef<uint8_t> actual,
                                  ArrayRef<uint8_t> expected) {
  if (actual == expected)
    return llvm::Error::success();
  const DataType &type = expect.actual->type;
  uint64_t byte = llvm::mismatch(actual, expected).first - actual.begin();
  uint64_t element = byte / type.getStride(),
           start = element * type.getStride();
  for (auto [index, scalar] : llvm::enumerate(type.scalars))
    if (byte - start - scalar.offset < scalar.size)
      return failure(
          "EXPECT failed: '{0}' at index {1} (byte {2}): expected {3} as in "
          "'{4}', actual {5}",
          expect.actual->name, element * type.scalars.size() + index,
          start + scalar.offset, scalar.toString(scalar.load(&expected[start])),
          expect.expected->name, scalar.toString(scalar.load(&actual[start])));
  return failure("EXPECT failed: '{0}' and '{1}' differ in the padding at "
                 "byte {2}",
                 expect.actual->name, expect.expected->name, byte);
}

static double getRootMeanSquareError(const DataType &type,
                                     ArrayRef<uint8_t> actual,
                                     ArrayRef<uint8_t> expected) {
  double sum = 0, count = 0;
  for (size_t start = 0; start < actual.size(); start += type.getStride()) {
    for (const Scalar &scalar : type.scalars) {
      double difference =
          scalar.load(&actual[start]).real - scalar.load(&expected[start]).real;
      sum += difference * difference;
      ++count;
    }
  }
  return count == 0 ? 0 : std::sqrt(sum / count);
}

/// The earth mover's distance between the histograms of each 8-bit channel, as
/// a fraction of the range; the largest over the channels.
static double getHistogramDistance(const DataType &type,
                                   ArrayRef<uint8_t> actual,
                                   ArrayRef<uint8_t> expected) {
  double largest = 0;
  for (const Scalar &scalar : type.scalars) {
    std::array<int64_t, 256> surplus = {};
    for (size_t at = scalar.offset; at < actual.size();
         at += type.getStride()) {
      ++surplus[actual[at]];
      --surplus[expected[at]];
    }
    double carried = 0, moved = 0;
    for (int64_t bin : surplus)
      moved += std::abs(carried += bin);
    largest = std::max(largest, moved * type.getStride() / actual.size() /
                                    surplus.size());
  }
  return largest;
}

llvm::Error amber::check(const ExpectBuffers &expect, ArrayRef<uint8_t> actual,
                         ArrayRef<uint8_t> expected) {
  const DataType &type = expect.actual->type;
  if (type.scalars != expect.expected->type.scalars ||
      actual.size() != expected.size())
    return failure("buffers '{0}' and '{1}' differ in type or size",
                   expect.actual->name, expect.expected->name);
  if (expect.metric == ExpectBuffers::Metric::Identical)
    return checkIdentical(expect, actual, expected);

  bool byHistogram = expect.metric == ExpectBuffers::Metric::HistogramDistance;
  if (byHistogram && type.size != type.scalars.size())
    return failure("histograms need 8-bit channels, which '{0}' lacks",
                   expect.actual->name);
  double distance = byHistogram
                        ? getHistogramDistance(type, actual, expected)
                        : getRootMeanSquareError(type, actual, expected);
  if (distance <= expect.tolerance)
    return llvm::Error::success();
  return failure("EXPECT failed: the {0} between '{1}' and '{2}' is {3}, more "
                 "than {4}",
                 byHistogram ? "histogram distance" : "root mean square error",
                 expect.actual->name, expect.expected->name, toString(distance),
                 toString(expect.tolerance));
}
