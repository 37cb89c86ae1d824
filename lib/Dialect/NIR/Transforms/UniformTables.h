//===- UniformTables.h - Read a copy of uniforms at its source ------------===//

#ifndef IR3_LIB_DIALECT_NIR_TRANSFORMS_UNIFORMTABLES_H
#define IR3_LIB_DIALECT_NIR_TRANSFORMS_UNIFORMTABLES_H

#include "Variables.h"

namespace nir {

/// If `cluster` only ever holds a copy of a uniform array, makes its loads read
/// that array, erases its accesses and returns true.
bool readUniformsInPlace(const Variables &variables, const Cluster &cluster);

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_TRANSFORMS_UNIFORMTABLES_H
