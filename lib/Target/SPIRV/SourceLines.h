//===- SourceLines.h - Which line an instruction came from ----------------===//

#ifndef IR3_LIB_TARGET_SPIRV_SOURCELINES_H
#define IR3_LIB_TARGET_SPIRV_SOURCELINES_H

#include "Binary.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Location.h"

namespace ir3::spirv {

/// Reads OpLine and NonSemantic.Shader.DebugInfo's DebugLine. Debug information
/// that makes no sense is passed over: it must not change the outcome.
class SourceLines {
public:
  SourceLines(Binary &binary, mlir::MLIRContext *context,
              llvm::StringRef fileName);

  /// Stands for the module as a whole.
  mlir::Location getModuleLocation() const { return moduleLocation; }

  /// The line that `instruction` starts, or null if it starts none.
  mlir::LocationAttr read(Instruction instruction);

  /// The last line started before `instruction` in its function, or null.
  /// This searches the module, and is meant for errors.
  mlir::LocationAttr find(Instruction instruction);

  /// The line that declares the function with `header`, or else the first in
  /// its body, or null.
  mlir::LocationAttr findDeclaration(Instruction header);

private:
  mlir::LocationAttr getLocation(Id file, uint32_t line, uint32_t column);
  uint32_t getNumber(Id constant);

  Binary &binary;
  mlir::Location moduleLocation;
  llvm::SmallDenseMap<Id, mlir::StringAttr> fileNames;
};

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_SOURCELINES_H
