//===- Slots.h - The tables of resources before a6xx ------------*- C++ -*-===//
//
// These GPUs have no descriptor sets. A shader names a slot of one of four
// small tables, and its record tells the driver what to put there.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_CONVERSION_NIRTOIR3_SLOTS_H
#define IR3_LIB_CONVERSION_NIRTOIR3_SLOTS_H

#include "Access.h"

namespace ir3 {

enum class Table : uint8_t { UniformBuffers, Textures, Samplers, Storage };

/// The slot of one element of a binding. The first call gives it one, or
/// reports that the table is full.
uint32_t getSlot(Selector &s, Table table, uint32_t set, uint32_t binding,
                 uint32_t element);
/// The slot of a nir handle that has been selected. It is an immediate, unless
/// the index is computed and `mayIndex` says that the instruction allows that.
Value getSlot(Selector &s, Table table, Value handle, bool mayIndex);

/// The next unused slot of `table`.
uint32_t getFreeSlot(Selector &s, Table table);

} // namespace ir3

#endif // IR3_LIB_CONVERSION_NIRTOIR3_SLOTS_H
