//===- Values.cpp - Numbers for a shader to work on -----------------------===//

#include "Execution/Inputs/Values.h"

#include "Dialect/NIR/IR/Evaluate.h"

using namespace ir3::exec;
using namespace ir3::exec::inputs;
using llvm::ArrayRef;

Numbers::Numbers(uint64_t seed, uint64_t key) : state(seed) {
  state = next() ^ key;
  state = next();
}

/// Steele, Lea and Flood's SplitMix64. Unlike std::mt19937, it is free to seed.
uint64_t Numbers::next() {
  uint64_t z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

float Numbers::getFloat(Style style) {
  uint64_t bits = next();
  // An odd numerator keeps products off the ties of comparisons and rounding.
  float value = float((128 + bits % 1920) | 1) / 2048;
  if (style != Style::Wild)
    return value;
  return value * float(1 << (bits >> 32) % 3) *
         ((bits >> 40) % 3 ? 1.0F : -1.0F);
}

uint64_t Numbers::getInteger(Style style) {
  uint64_t bits = next();
  // Each half gets an exponent from -3 to 0, which is small for a float too.
  if (style == Style::Packed)
    return (bits & 0x8fff8fff8fff8fff) | 0x3000300030003000;
  return style == Style::Small      ? bits % 4
         : style == Style::Middling ? 2 + bits % 23
                                    : bits;
}

namespace {
struct Plan {
  uint32_t least, most, bound;
  bool seeksLandmarks;
  Style style;
  std::array<uint32_t, 3> groups;
};
} // namespace

/// Equal values keep the sizes and strides of tensors consistent, and with
/// strides of 1 each invocation has an element to itself. The large values are
/// for kernels that work in whole tiles or quantized blocks.
static constexpr Plan plans[] = {{1, 4, 0, false, Style::Packed, {2, 1, 1}},
                                 {1, 1, 45, false, Style::Small, {1, 1, 1}},
                                 {3, 23, 0, false, Style::Middling, {1, 1, 1}},
                                 {4, 4, 0, true, Style::Small, {1, 1, 1}},
                                 {0, 1, 0, true, Style::Wild, {1, 1, 1}},
                                 {16, 16, 0, true, Style::Packed, {1, 1, 1}},
                                 {256, 256, 0, false, Style::Packed, {1, 1, 1}},
                                 {0, 0, 64, false, Style::Small, {1, 1, 1}},
                                 {0, 8, 0, true, Style::Wild, {2, 2, 1}}};

unsigned inputs::getNumPlans() { return std::size(plans); }

Trial inputs::makeTrial(const Reflection &shader, uint64_t seed,
                        unsigned index) {
  const Plan &plan = plans[index % std::size(plans)];
  return {.seed = Numbers(seed, index).next(),
          .least = plan.least,
          .most = plan.most,
          .bound = plan.bound,
          .seeksLandmarks = plan.seeksLandmarks,
          .styles = std::vector(shader.blocks.size(), plan.style),
          .imageStyle = plan.style,
          .groups = plan.groups};
}

static bool isOpen(const Field &field) {
  return llvm::any_of(field.arrays,
                      [](Field::Array array) { return !array.count; });
}

static bool isParameter(const Block &block, const Field &field) {
  return field.arrays.empty() || (block.isUniform && !isOpen(field));
}

static uint64_t encode(float value, unsigned bytes) {
  return nir::encodeFloat(value, bytes == 2   ? nir::ScalarType::F16
                                 : bytes == 4 ? nir::ScalarType::F32
                                              : nir::ScalarType::F64);
}

/// A constant that the field is compared with, or one of its neighbours.
static uint64_t pickLandmark(const Field &field,
                             const std::set<uint64_t> &landmarks,
                             uint64_t choice) {
  uint64_t landmark = *std::next(landmarks.begin(), choice % landmarks.size());
  return field.isFloat || (choice >> 32) % 3 ? landmark : landmark + 1;
}

namespace {
struct Parameter {
  unsigned block;
  const Field &field;
  const std::set<uint64_t> &landmarks;
};
} // namespace

/// Those that are worth setting apart: integers, and floats that choose a mode.
static std::vector<Parameter> listParameters(const Reflection &shader) {
  std::vector<Parameter> all;
  for (auto [index, block] : llvm::enumerate(shader.blocks))
    for (const auto &[field, compared] : block.fields)
      if (isParameter(block, field) &&
          (!field.isFloat || !compared.landmarks.empty()))
        all.push_back({unsigned(index), field, compared.landmarks});
  return all;
}

Trial inputs::strain(const Reflection &shader, Trial trial,
                     std::mt19937_64 &random) {
  std::vector<Parameter> candidates = listParameters(shader);
  trial.seed = random();
  for (size_t count = llvm::divideCeil(candidates.size(), 6); count; --count) {
    const Parameter &chosen = candidates[random() % candidates.size()];
    uint64_t value =
        random() % 2 ? ~(random() % 7) : (1 << 24) + random() % (1 << 30);
    if (!chosen.field.isFloat)
      trial.parameters[{chosen.block, chosen.field.offset}] = value;
  }
  return trial;
}

Trial inputs::mutate(const Reflection &shader, Trial trial,
                     std::mt19937_64 &random) {
  std::vector<Parameter> candidates = listParameters(shader);
  if (candidates.empty() || random() % 4 == 0) {
    trial.seed = random();
    trial.styles[random() % trial.styles.size()] = Style(random() % 4);
    trial.imageStyle = Style(random() % 4);
    trial.groups = {1, 1, 1};
    trial.groups[random() % 3] = 1 + random() % 2;
    return trial;
  }
  static constexpr uint32_t sizes[] = {0, 0,  1,  1,  2,   3,   4,
                                       8, 16, 32, 64, 128, 256, 1024};
  for (size_t count = 1 + random() % (1 + candidates.size() / 4); count;
       --count) {
    const auto &[block, field, landmarks] =
        candidates[random() % candidates.size()];
    trial.parameters[{block, field.offset}] =
        field.isFloat || (!landmarks.empty() && random() % 4)
            ? pickLandmark(field, landmarks, random())
            : sizes[random() % std::size(sizes)];
  }
  return trial;
}

uint64_t inputs::chooseSize(const Block &block) {
  // Vulkan promises uniform buffers of 16 KiB.
  uint64_t open = block.isUniform ? 16 << 10 : 64 << 10, size = 16;
  auto cover = [&](const Field &field) {
    uint64_t end = field.offset + field.bytes;
    for (Field::Array array : field.arrays)
      if (array.count)
        end += uint64_t(array.count - 1) * array.stride;
    // A field at a negative offset has wrapped round.
    if (field.offset <= UINT32_MAX)
      size = std::max(size, !isOpen(field)   ? end
                            : end < open / 2 ? open
                                             : end + open);
  };
  llvm::for_each(llvm::make_first_range(block.fields), cover);
  llvm::for_each(llvm::make_first_range(block.addresses), cover);
  // Few drivers bind more of one than this, whatever the shader declares.
  if (block.isUniform)
    size = std::min<uint64_t>(size, 64 << 10);
  return llvm::alignTo(size, 16);
}

static void visitFrom(uint64_t offset, ArrayRef<Field::Array> arrays,
                      uint64_t last, llvm::function_ref<void(uint64_t)> visit) {
  if (offset > last)
    return;
  if (arrays.empty())
    return visit(offset);
  // An open array within another would visit each place many times.
  auto [stride, count] = arrays.front();
  if (!count && arrays.size() > 1 && !arrays[1].count) {
    llvm::SmallVector<Field::Array> merged(arrays.drop_front());
    merged.front().stride = std::gcd(stride, arrays[1].stride);
    return visitFrom(offset, merged, last, visit);
  }
  for (uint32_t i = 0; (!count || i != count) && offset <= last;
       ++i, offset += stride)
    visitFrom(offset, arrays.drop_front(), last, visit);
}

void inputs::forEachInstance(const Field &field, uint64_t size,
                             llvm::function_ref<void(uint64_t)> visit) {
  if (size >= field.bytes)
    visitFrom(field.offset, field.arrays, size - field.bytes, visit);
}

void inputs::fillBlock(llvm::MutableArrayRef<uint8_t> bytes,
                       const Reflection &shader, unsigned index,
                       unsigned element, const Trial &trial) {
  const Block &block = shader.blocks[index];
  Style style = trial.styles[index];
  Numbers numbers(trial.seed, uint64_t(index) << 32 | element);
  auto store = [&](uint64_t offset, unsigned size, uint64_t bits) {
    std::memcpy(&bytes[offset], &bits, size);
  };
  for (size_t offset = 0; offset + 4 <= bytes.size(); offset += 4)
    store(offset, 4, numbers.getInteger(style));

  auto draw = [&](const Field &field, const Comparisons &compared) -> uint64_t {
    const std::set<uint64_t> &landmarks = compared.landmarks;
    uint64_t choice = numbers.next();
    bool isParam = isParameter(block, field);
    if (isParam && trial.seeksLandmarks && !landmarks.empty() && choice >> 63)
      return pickLandmark(field, landmarks, numbers.next());
    // Such a float may be the size of an image.
    if (field.isFloat && isParam && style == Style::Middling)
      return encode(float(numbers.getInteger(style)), field.bytes);
    if (field.isFloat)
      return encode(numbers.getFloat(style), field.bytes);
    if (isParam && trial.bound && compared.isBound)
      return trial.bound;
    return isParam ? trial.least + choice % (trial.most - trial.least + 1)
                   : numbers.getInteger(style);
  };
  // Where two views of a buffer overlap, any bits will do for the integer.
  for (bool floats : {false, true})
    for (const auto &entry : block.fields) {
      const Field &field = entry.first;
      if (field.isFloat != floats ||
          (!floats && field.bytes == 4 && !isParameter(block, field)))
        continue;
      auto given = trial.parameters.find({index, field.offset});
      forEachInstance(field, bytes.size(), [&](uint64_t offset) {
        uint64_t drawn = draw(field, entry.second);
        store(offset, field.bytes,
              given == trial.parameters.end() ? drawn : given->second);
      });
    }
}
