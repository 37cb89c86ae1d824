//===- Importer.h - What the parts of the importer share ------------------===//
//
// The importer walks the entry point once, inlining calls as it meets them, and
// emits scalar ops. Each family of instructions has a file of its own.
//
// Operands are checked as they are fetched. A bad one records the error and
// comes back as an undefined value of the right shape, so a handler needs no
// error paths, and never hands the builder operands that do not fit.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_IMPORTER_H
#define IR3_LIB_TARGET_SPIRV_IMPORTER_H

#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Local.h"
#include "SourceLines.h"
#include "Target/SPIRV/Import.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

namespace ir3::spirv {

/// What an id stands for.
struct Definition {
  const ValueType *type;
  /// These may belong to regions that have ended: see `BodyBuilder::use`.
  ArrayRef<Value> scalars;
  /// Set instead of `scalars` for a pointer whose path is known.
  const Pointer *pointer = nullptr;
  bool isType = false;
};

class Importer final : mlir::OpBuilder::Listener {
public:
  Importer(Binary &binary, SourceLines &lines, const ImportOptions &options);
  ~Importer() override;

  bool failed() const { return binary.failed(); }
  bool check(bool condition, const Twine &message) {
    return binary.check(condition, message);
  }
  /// Fails unless the target has `capability`.
  void require(Capability capability);
  bool declares(Capability capability) const {
    return capabilities.contains(uint32_t(capability));
  }
  /// Counts work against its limit. False if anything has failed.
  bool spend(uint64_t amount);
  /// Counts the work of handling a whole value of `type`.
  bool spend(const ValueType &type);

  /// Makes `inst` the current instruction. False if it is debug information.
  bool start(Instruction inst);
  /// The current location, with the name of `id` if it has one.
  mlir::Location getNamedLocation(Id id);

  // Types.
  const ValueType &getType(Id id);
  const ValueType &getTypeOf(Id id) { return *lookUp(id).type; }
  /// `type` if it is a scalar or vector of that class, or else a stand-in.
  const ValueType &expect(const ValueType &type, ScalarClass wanted);
  const ValueType &getResultType(Instruction inst, ScalarClass wanted) {
    return expect(getType(inst[1]), wanted);
  }
  bool fits(ArrayRef<Value> scalars, const ValueType &type);

  // Operands that are only passed on, and so need not be usable here.
  const Definition &lookUp(Id id);
  ArrayRef<Value> getParts(Id id);
  Pointer getPointer(Id id);
  std::optional<uint64_t> findConstant(Id id) const;
  uint64_t getConstant(Id id);

  // Operands for ops in the current block.
  Scalars get(Id id, mlir::Type scalar, unsigned count);
  /// `type` must not be an array or a struct.
  Scalars get(Id id, const ValueType &type) {
    return get(id, type.scalar, type.numScalars);
  }
  /// A scalar or vector of any width, and any length unless `count` is given.
  Scalars get(Id id, ScalarClass wanted, unsigned count = 0);
  Value getScalar(Id id, mlir::Type scalar) { return get(id, scalar, 1)[0]; }
  /// An integer of any width, as an i32.
  Value getIndex(Id id) { return b.zext(get(id, Ints, 1)[0], 32); }

  // Results. The type and the id are words 1 and 2 of `inst`.
  void defineType(const ValueType &type);
  void define(Instruction inst, ArrayRef<Value> scalars) {
    defineKept(inst, keep(scalars));
  }
  /// For scalars that are already kept, such as part of another value.
  void defineKept(Instruction inst, ArrayRef<Value> scalars);
  void define(Instruction inst, const Pointer &pointer);
  void defineAsCopy(Instruction inst, Id original);
  /// Defines element i of a result of `type` as `compute(i)`.
  void defineEach(Instruction inst, const ValueType &type,
                  llvm::function_ref<Value(unsigned)> compute);
  ArrayRef<Value> keep(ArrayRef<Value> scalars) {
    return scalars.copy(allocator);
  }
  Local &createLocal(const ValueType &type, Id id);

  Binary &binary;
  const ImportOptions &options;
  llvm::BumpPtrAllocator allocator;
  BodyBuilder b;
  const mlir::Type i1, i32, f32;
  nir::ShaderInfo info;
  /// What FPFastMathDefault withholds, by the width of the float.
  llvm::SmallDenseMap<unsigned, nir::AluFlags> fastMathDefaults;
  /// The entry point has the mode Xfb.
  bool capturesOutputs = false;

  std::vector<Variable *> variables;
  /// The flags of accesses to the resource at a set and a binding.
  llvm::DenseMap<uint64_t, nir::Access> accessOfBinding;
  uint32_t numWorkgroupVariables = 0;
  /// Offsets in the shader's constant data, by contents.
  llvm::StringMap<uint32_t> constantTables;
  /// A geometry shader's outputs are sent before each of these.
  SmallVector<nir::EmitVertexOp> emittedVertices;

  /// If set, it is asked to define each id that is wanted and has no
  /// definition. A kernel's declarations are read in this way.
  std::function<void(Id)> resolve;
  void forget(Id id) { definitions[id] = nullptr; }

private:
  void notifyOperationInserted(mlir::Operation *,
                               mlir::OpBuilder::InsertPoint) override {
    ++numSteps;
  }
  const Definition *find(Id id);
  void bind(Id id, const Definition &definition);
  nir::AluFlags getAluFlags(Instruction inst) const;
  nir::AluFlags getWithheldByDefault(Id id) const;

  SourceLines &lines;
  llvm::SmallDenseSet<uint64_t, 8> capabilities;
  std::vector<const Definition *> definitions;
  llvm::SpecificBumpPtrAllocator<Local> locals;
  uint64_t numSteps = 0;
  const ValueType voidType, boolType, intType, floatType;
  const Definition nothing{&voidType};
};

// The families of instructions. Each returns false if `inst` is not its own.
bool importType(Importer &in, Instruction inst);
bool importArithmetic(Importer &in, Instruction inst);
bool importLinearAlgebra(Importer &in, Instruction inst);
bool importComposite(Importer &in, Instruction inst);
bool importMemory(Importer &in, Instruction inst);
bool importImage(Importer &in, Instruction inst);
bool importSubgroup(Importer &in, Instruction inst);
bool importStage(Importer &in, Instruction inst);
bool importExtended(Importer &in, Instruction inst);

// Types.cpp
ValueType makeScalarType(mlir::Type scalar);

// EntryPoint.cpp
/// Sets the shader's stage and name. Null on failure.
Instruction chooseEntryPoint(Importer &in);
void importExecutionModes(Importer &in, Id entry);

// Precision.cpp
/// The flags that withhold what a mask of FPFastMathMode does not grant.
nir::AluFlags getWithheld(uint64_t fastMathMode);

// Declarations.cpp
void importDeclaration(Importer &in, Instruction inst);
/// Gives private variables and outputs their first values.
void initializeVariables(Importer &in);

// ControlFlow.cpp
void importBody(Importer &in, Id entry);

// Kernel/Module.cpp
/// Null on failure.
mlir::OwningOpRef<mlir::ModuleOp> importKernel(Importer &in,
                                               Instruction entryPoint);

// LinearAlgebra.cpp
Value emitDot(BodyBuilder &b, ArrayRef<Value> lhs, ArrayRef<Value> rhs);
void importDeterminant(Importer &in, Instruction inst, Id matrix);
void importInverse(Importer &in, Instruction inst, Id matrix);

// Memory.cpp
/// Stores the initializer of an OpVariable that has one.
void initialize(Importer &in, Instruction variable);
Scalars load(Importer &in, const Pointer &pointer, uint32_t align = 0);
/// `value` must be kept.
void store(Importer &in, const Pointer &pointer, ArrayRef<Value> value,
           uint32_t align = 0);
/// Accesses each leaf at its offset from `start`. `value` must be usable here.
Scalars emitLoads(Importer &in, const Pointer &pointer, Value start,
                  uint32_t align = 0);
void emitStores(Importer &in, const Pointer &pointer, Value start,
                ArrayRef<Value> value, uint32_t align = 0);

// Resources.cpp
Pointer declareResource(Importer &in, Variable &variable);
Value emitResource(Importer &in, const Pointer &pointer,
                   nir::ResourceKind kind);
Scalars loadHandles(Importer &in, const Pointer &pointer);
nir::Access getResourceAccess(Importer &in, uint32_t set, uint32_t binding);
void listBindings(Importer &in);

// Interface.cpp
Pointer declareInterface(Importer &in, Variable &variable);
/// `at` goes with the sampling of the pointer's traits.
Scalars loadInterface(Importer &in, const Pointer &pointer, Value at = {});
void storeInterface(Importer &in, const Pointer &pointer,
                    ArrayRef<Value> value);
void sendOutputs(Importer &in);

// InterfaceState.cpp
/// Sets what follows from the variables that `entryPoint` lists.
void importInterfaceState(Importer &in, Instruction entryPoint);
/// The same for one variable, since some producers use one that they omit.
void addToInterface(Importer &in, Variable &variable);

// Images.cpp
Value emitTexelAtomic(Importer &in, Instruction texel, nir::AtomicKind kind,
                      Value value, Value comparator);

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_IMPORTER_H
