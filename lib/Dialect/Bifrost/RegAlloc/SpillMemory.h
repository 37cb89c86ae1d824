//===- SpillMemory.h - The loads and stores of spilled registers -*- C++
//-*-===//

#ifndef IR3_LIB_DIALECT_BIFROST_REGALLOC_SPILLMEMORY_H
#define IR3_LIB_DIALECT_BIFROST_REGALLOC_SPILLMEMORY_H

#include "CodeGen/SpillRuns.h"
#include "Dialect/Bifrost/IR/Ops.h"

namespace ir3::bifrost {

/// A lane's `tl` memory, above the shader's own. An address is a literal, so it
/// takes no register.
class SpillMemory : public codegen::RunArea {
public:
  SpillMemory(mlir::MLIRContext *context, uint32_t ownBytes);

  mlir::Operation *store(mlir::ValueRange values, uint32_t word,
                         mlir::Operation *before) override;
  mlir::Operation *load(unsigned count, uint32_t word,
                        mlir::Operation *before) override;
  std::optional<uint32_t> findWord(mlir::Operation *op) const override;

  /// The bytes that a lane needs with this many words spilled.
  uint32_t getEnd(uint32_t words) const { return start + 4 * words; }

private:
  mlir::Operation *create(Opcode opcode, unsigned numResults, uint32_t word,
                          mlir::ValueRange values, mlir::Operation *before);

  BifrostDialect &dialect;
  mlir::NamedAttribute mark;
  uint32_t start;
};

} // namespace ir3::bifrost

#endif // IR3_LIB_DIALECT_BIFROST_REGALLOC_SPILLMEMORY_H
