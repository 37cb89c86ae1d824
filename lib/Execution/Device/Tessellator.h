//===- Tessellator.h - Divides a patch into primitives --------------------===//

#ifndef IR3_LIB_EXECUTION_DEVICE_TESSELLATOR_H
#define IR3_LIB_EXECUTION_DEVICE_TESSELLATOR_H

#include "Assembly.h"
#include "Execution/Device/Executor.h"

namespace ir3::exec {

struct TessellatedPatch {
  /// No two are the same.
  std::vector<DomainPoint> points;
  /// Over indices into `points`.
  Primitives primitives;
};

TessellatedPatch tessellate(const TessellationInfo &info,
                            const TessLevels &levels, uint32_t patch);

} // namespace ir3::exec

#endif // IR3_LIB_EXECUTION_DEVICE_TESSELLATOR_H
