//===- Common.h - Names that every file of patterns uses --------*- C++ -*-===//
//
// nir, ir3, the ISA and MLIR each have a Type, an Opcode or a Builder. In this
// library the bare name is the ISA's or ir3's.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_CONVERSION_NIRTOIR3_COMMON_H
#define IR3_LIB_CONVERSION_NIRTOIR3_COMMON_H

#include "Conversion/NIRToIR3/Selector.h"

namespace nir {
class Ranges;
} // namespace nir

namespace ir3 {

using adreno::Condition;
using adreno::Fields;
using adreno::Opcode;
using adreno::Role;
using adreno::Semantic;
using adreno::Stage;
using adreno::SystemValue;
using adreno::Type;
using llvm::ArrayRef;
using llvm::SmallVector;
using mlir::Block;
using mlir::failure;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;
using mlir::Value;
using mlir::ValueRange;

inline constexpr Register fullReg = Register::general();
inline constexpr Register halfReg = Register::general(true);

/// What the record takes over from the shader's execution modes.
adreno::ProgramInfo describeShader(const nir::ShaderInfo &shader,
                                   const Target &target);

/// What is known of the integers of the shader.
nir::Ranges &getRanges(Selector &s);

/// Part of populateAluPatterns, whose plain forms these override.
void populateProductPatterns(SelectionPatterns &patterns);

/// Where an input or output starts, in the terms of the ABI record.
struct IOSlot {
  Semantic semantic = Semantic::Generic;
  unsigned location = 0;
  unsigned component = 0;
};

/// The slot of one component of a nir input or output, if the ABI has one. Cull
/// distances follow the clip distances.
std::optional<IOSlot> getIOSlot(const nir::ShaderInfo &shader,
                                nir::Builtin builtin, unsigned location,
                                unsigned component);

/// Varyings and attributes have 32 bits, whatever the nir `type` of the scalar.
Value widenIO(Selector &s, Value value, mlir::Type type, bool isSigned);
Value narrowIO(Selector &s, Value value, mlir::Type type);

/// An address in general registers. All accesses then share one pair, where
/// each would get a copy of a const.
Values loadAddress(Selector &s, ArrayRef<Value> address);

/// The whole pixel that a fragment lies in, and the layer that it is drawn to.
Values getPixelAndLayer(Selector &s);

} // namespace ir3

#endif // IR3_LIB_CONVERSION_NIRTOIR3_COMMON_H
