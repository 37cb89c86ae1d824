//===- Values.h - Numbers for a shader to work on ---------------*- C++ -*-===//
//
// Integers that act as parameters are small, so that indices stay in range and
// loops end. Floats are of moderate size and exact as halves.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_INPUTS_VALUES_H
#define IR3_EXECUTION_INPUTS_VALUES_H

#include "Execution/Inputs/Reflection.h"

#include <random>

namespace ir3::exec::inputs {

/// How a block's arrays are filled.
enum class Style : uint8_t {
  /// Random integers that are small floats if read as halves or floats.
  Packed,
  /// Integers that can serve as indices.
  Small,
  /// Whole numbers that can serve as counts and sizes.
  Middling,
  /// Any integers, and floats of either sign.
  Wild,
};

/// One choice of all the inputs. Equal trials give equal bytes.
struct Trial {
  uint64_t seed = 0;
  /// The range from which parameters are drawn.
  uint32_t least = 1, most = 4;
  /// If not 0, the value of each parameter that looks like a size.
  uint32_t bound = 0;
  /// Whether a parameter is often a constant that it is compared with.
  bool seeksLandmarks = false;
  /// For each block.
  std::vector<Style> styles;
  Style imageStyle = Style::Packed;
  /// Parameters that are set apart, by block and offset.
  std::map<std::pair<unsigned, uint64_t>, uint64_t> parameters;
  std::array<uint32_t, 3> groups = {1, 1, 1};
};

/// How many trials `makeTrial` has before it repeats itself with other numbers.
unsigned getNumPlans();
Trial makeTrial(const Reflection &shader, uint64_t seed, unsigned index);
/// Changes a few parameters, a style or the number of workgroups.
Trial mutate(const Reflection &shader, Trial trial, std::mt19937_64 &random);

/// Gives a few integer parameters values that are negative or large, where
/// signs and carries matter.
Trial strain(const Reflection &shader, Trial trial, std::mt19937_64 &random);

/// Enough for every field, and for a good many elements of an open array.
uint64_t chooseSize(const Block &block);

/// Calls `visit` with the offset of each instance of `field` within `size`
/// bytes.
void forEachInstance(const Field &field, uint64_t size,
                     llvm::function_ref<void(uint64_t)> visit);

/// `element` tells apart the buffers of an array of descriptors.
void fillBlock(llvm::MutableArrayRef<uint8_t> bytes, const Reflection &shader,
               unsigned block, unsigned element, const Trial &trial);

/// A stream of numbers that depends only on its two keys.
class Numbers {
public:
  Numbers(uint64_t seed, uint64_t key);

  uint64_t next();
  /// In [1/16, 1), or for a wild one also negative and up to 4.
  float getFloat(Style style);
  uint64_t getInteger(Style style);

private:
  uint64_t state;
};

} // namespace ir3::exec::inputs

#endif // IR3_EXECUTION_INPUTS_VALUES_H
