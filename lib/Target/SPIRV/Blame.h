//===- Blame.h - The constants behind a bad declaration ---------*- C++ -*-===//

#ifndef IR3_LIB_TARGET_SPIRV_BLAME_H
#define IR3_LIB_TARGET_SPIRV_BLAME_H

#include "Binary.h"

namespace ir3::spirv {

/// "; this depends on specialization constant 3 ('count')", if `inst` declares
/// something whose size or value does. Otherwise empty.
std::string blameSpecialization(Binary &binary, Instruction inst);

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_BLAME_H
