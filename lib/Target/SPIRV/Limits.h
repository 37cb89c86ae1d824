//===- Limits.h - The largest modules that the importer takes -------------===//
//
// Together these bound its time, memory and stack. docs/spirv.md lists them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_LIMITS_H
#define IR3_LIB_TARGET_SPIRV_LIMITS_H

#include <cstdint>

namespace ir3::spirv::limits {

constexpr uint32_t moduleBytes = 64 << 20;
constexpr uint32_t idBound = 4'194'303;
constexpr uint32_t typeNesting = 255;
constexpr uint32_t controlFlowNesting = 512;
/// Of `nir.if` and `nir.loop`, with every call inlined.
constexpr uint32_t regionNesting = 1024;
constexpr uint32_t callNesting = 256;
/// The size of a type, such as a buffer's block.
constexpr uint32_t typeBytes = 1u << 31;
/// The size of one function, private or workgroup variable.
constexpr uint32_t variableBytes = 16 << 20;
/// Scalars in one value. A whole array may be loaded, passed and stored.
constexpr uint32_t valueScalars = 1 << 17;
/// Instructions read, scalars handled and ops made, with every call inlined.
constexpr uint32_t steps = 3'000'000;
/// Ids and struct members that have a decoration.
constexpr uint32_t decorated = 1'000'000;
/// Longer names are cut short, not refused.
constexpr uint32_t nameBytes = 256;
constexpr uint32_t locations = 128;
constexpr uint32_t descriptorSet = 255;
constexpr uint32_t workgroupInvocations = 1 << 16;

} // namespace ir3::spirv::limits

#endif // IR3_LIB_TARGET_SPIRV_LIMITS_H
