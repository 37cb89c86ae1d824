//===- Descriptors.h - Find the descriptor that a lane names ----*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_DESCRIPTORS_H
#define IR3_LIB_EXECUTION_SIMULATOR_DESCRIPTORS_H

#include "Wave.h"

namespace ir3::exec::sim {

/// The descriptor of each executing lane. Not valid once the wave has failed.
using LaneSlots = std::array<const Slot *, maxLanes>;

/// Which descriptors an instruction can work with.
enum class Accepts : uint8_t {
  UniformBuffer,
  BufferOrImage,
  /// The same, from the table of `g[N]`.
  StorageSlot,
  Sampler,
};

/// Fails unless the slot holds what the instruction accepts. `set` is absent
/// for a bindful index.
const Slot &getSlot(Wave &wave, std::optional<unsigned> set, uint32_t index,
                    Accepts accepts);

/// Looks up register `component` of `operand`, or its immediate.
LaneSlots getSlots(Wave &wave, const adreno::Fields &fields,
                   std::optional<unsigned> set, adreno::Operand operand,
                   Accepts accepts, unsigned component = 0);

/// The same for the Descriptor source of a cat6 instruction.
LaneSlots getSlots(Wave &wave, const adreno::Instruction &instruction,
                   Accepts accepts);

/// The texel of a storage image that a lane's coordinates name.
TexelCoord getTexelCoord(const ImageView &image, const Run &coordinates,
                         unsigned lane);

/// The index or coordinates of an access to `g[N]`. Fails unless its byte
/// offset agrees. Leaves `undefined` set in the lanes where either is.
Run readSlotCoordinates(Wave &wave, const adreno::Instruction &instruction,
                        Value &undefined);

/// Fails if a storage buffer's descriptor cannot serve elements of this size.
void checkElementSize(Wave &wave, const Slot &slot, unsigned bytes);

/// Element `index` of a storage buffer, or zero if it is out of bounds.
uint32_t loadElement(const Slot &slot, uint64_t index, unsigned bytes);

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_DESCRIPTORS_H
