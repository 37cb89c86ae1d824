//===- Reflection.h - What a shader reads and writes ------------*- C++ -*-===//
//
// Read from nir's loads and stores rather than from SPIR-V's types, so it
// covers hand-written IR too, and sees which integers are addresses.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_INPUTS_REFLECTION_H
#define IR3_EXECUTION_INPUTS_REFLECTION_H

#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Shader/Layout.h"

#include <map>
#include <set>

namespace ir3::exec::inputs {

/// A scalar in memory, or one in each element of some arrays.
struct Field {
  struct Array {
    uint32_t stride = 0;
    /// 0 if it reaches to the end of the buffer.
    uint32_t count = 0;

    auto operator<=>(const Array &) const = default;
  };

  uint64_t offset = 0;
  /// The outermost comes first.
  std::vector<Array> arrays;
  unsigned bytes = 4;
  bool isFloat = false;

  auto operator<=>(const Field &) const = default;
};

/// What a shader compares a field with.
struct Comparisons {
  /// The constants.
  std::set<uint64_t> landmarks;
  /// Some computed integer, by order: it is likely to be a size.
  bool isBound = false;
};

/// The contents of a buffer.
struct Block {
  std::map<Field, Comparisons> fields;
  /// Each with the block that it points to.
  std::map<Field, unsigned> addresses;
  /// It holds parameters, and not data.
  bool isUniform = false;
};

struct ImageUse {
  nir::Dim dim = nir::Dim::Dim2d;
  nir::ImageFormat format = nir::ImageFormat::Unknown;
  bool isArray = false, isMultisampled = false;
  bool isInteger = false, isSigned = false;
  bool isSampled = false, isCompared = false, isAtomic = false;
};

struct Resource {
  LayoutBinding binding;
  /// For a buffer.
  unsigned block = 0;
  /// Of a sampler, this tells what it is used on.
  ImageUse image;
};

/// One location of the inputs or outputs.
struct Slot {
  enum Kind : uint8_t { Unused, Float, Unsigned, Signed };

  std::array<Kind, 4> components = {};
  bool isPerPatch = false;

  /// That of the first component in use.
  Kind getKind() const;
};

struct Interface {
  std::map<unsigned, Slot> slots;
  /// Each with the number of its components that are reached.
  std::map<nir::Builtin, unsigned> builtins;
};

struct Reflection {
  nir::ShaderInfo info;
  /// The first is the push constants.
  std::vector<Block> blocks;
  /// Those that are used, in order of set and binding.
  std::vector<Resource> resources;
  Interface inputs, outputs;
  std::set<nir::SystemValue> systemValues;
  /// One more than the highest constant index of an input's vertex.
  unsigned inputVertices = 0;
  bool usesSubgroups = false, hasBarrier = false, isKernel = false;
  /// Ops that a run might execute.
  unsigned size = 0;
};

/// Finds most if the functions are inlined and the variables are SSA values.
Reflection reflect(mlir::ModuleOp module);

} // namespace ir3::exec::inputs

#endif // IR3_EXECUTION_INPUTS_REFLECTION_H
