//===- Turnip.h - Consts for code that overrides Turnip's -------*- C++ -*-===//
//
// An override file cannot bring constant data. Where Turnip uploads no
// immediates either, the preamble has to spell each value out.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_UTILS_TURNIP_H
#define IR3_DIALECT_IR3_UTILS_TURNIP_H

#include "Dialect/IR3/Target/Turnip.h"
#include "Dialect/IR3/Utils/ConstFile.h"

namespace ir3 {

/// Has the preamble write `values` to the const file, from the dword `first`.
void storeConsts(ShaderOp shader, uint32_t first,
                 llvm::ArrayRef<uint32_t> values);

} // namespace ir3

#endif // IR3_DIALECT_IR3_UTILS_TURNIP_H
