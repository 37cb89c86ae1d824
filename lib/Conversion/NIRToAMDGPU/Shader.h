//===- Shader.h - What the patterns for AMD GPUs share --------------------===//

#ifndef IR3_LIB_CONVERSION_NIRTOAMDGPU_SHADER_H
#define IR3_LIB_CONVERSION_NIRTOAMDGPU_SHADER_H

#include "Conversion/NIRToAMDGPU/Passes.h"
#include "Conversion/NIRToLLVM/NIRToLLVM.h"

#include "llvm/Support/JSON.h"

#include <map>

namespace ir3::amd {

namespace LLVM = mlir::LLVM;
namespace json = llvm::json;
using llvm::ArrayRef;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::Twine;
using mlir::Operation;
using mlir::RewritePatternSet;
using mlir::Type;
using mlir::Value;
using nir::Builder;

inline constexpr nir::AddressSpaces addressSpaces = {
    .privateMemory = 5, .workgroup = 3, .constant = 4, .global = 1};

enum class Argument : uint8_t {
#define ARGUMENT(Name, ...) Name,
#include "Arguments.def"
};

/// A varying: its built-in's name or nothing, and its location.
using Slot = std::pair<StringRef, uint32_t>;

/// One shader's interface, which grows as the patterns ask for things.
class Shader {
public:
  Shader(mlir::func::FuncOp entry, const Target &target);

  /// Places the bindings of the layout, and checks that they serve each use.
  mlir::LogicalResult layOutDescriptors();

  /// Whether the argument exists in this stage and generation.
  bool has(Argument argument, unsigned index = 0) const;
  Value get(Argument argument, unsigned index = 0);

  /// Null once the registers for push constants have run out.
  Value getInlinePushWord(uint32_t word);
  /// The number of the attribute that a fragment shader reads `slot` from.
  unsigned getAttribute(Slot slot, bool isFlat);
  /// Four or eight words.
  Value loadDescriptor(Builder &b, Value handle);

  /// Puts the arguments of the converted function in their registers, and
  /// completes the record.
  void finish(LLVM::LLVMFuncOp function);

  /// Valid until the functions are converted.
  mlir::func::FuncOp entry;
  const nir::ShaderInfo &info;
  const Target &target;
  json::Object record;

private:
  struct Placement {
    uint32_t offset = 0, stride = 0;
  };

  void orderArguments(LLVM::LLVMFuncOp function);

  mlir::Block *entryBlock;
  std::map<std::pair<Argument, unsigned>, Value> arguments;
  SmallVector<uint32_t> pushWords;
  SmallVector<std::pair<Slot, bool>> attributes;
  std::map<std::pair<uint32_t, uint32_t>, Placement> bindings;
};

json::Object describe(Slot slot);

inline Value amdgcn(Builder &b, const Twine &name, Type result,
                    mlir::ValueRange arguments = {}) {
  return nir::callIntrinsic(b, "amdgcn." + name, result, arguments);
}

inline Type getWords(Builder &b, unsigned count) {
  return nir::getVectorOf(b.getI32Type(), count);
}

/// Reads memory that does not change, at a pointer from the arguments.
Value loadConstant(Builder &b, Type type, Value pointer, Value bytes);

/// Registers, varyings and texels have 32 bits, whatever the shader's type.
Value widen(Builder &b, Value value, bool isSigned);
Value narrow(Builder &b, Value word, Type type);

Value getLane(Builder &b, const Target &target);
Value getDerivative(Builder &b, Value value, nir::DerivativeKind kind);
/// Lane i of each quad reads its lane `sources[i]`.
Value permuteQuad(Builder &b, Value value, std::array<unsigned, 4> sources);

void populateImagePatterns(RewritePatternSet &patterns, Shader &shader);
void populateStagePatterns(RewritePatternSet &patterns, Shader &shader);
void populateSubgroupPatterns(RewritePatternSet &patterns,
                              const Target &target);

/// Replaces the stores of outputs by exports at the end of the entry point.
mlir::LogicalResult exportOutputs(Shader &shader);

} // namespace ir3::amd

#endif // IR3_LIB_CONVERSION_NIRTOAMDGPU_SHADER_H
