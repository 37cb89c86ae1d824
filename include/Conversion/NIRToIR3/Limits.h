//===- Limits.h - What no dispatch exceeds --------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_LIMITS_H
#define IR3_CONVERSION_NIRTOIR3_LIMITS_H

#include <cstdint>

namespace ir3 {

/// Along one axis: Turnip's maxComputeWorkGroupCount.
inline constexpr uint32_t maxWorkgroups = 65535;

} // namespace ir3

#endif // IR3_CONVERSION_NIRTOIR3_LIMITS_H
