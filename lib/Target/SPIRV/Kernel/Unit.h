//===- Unit.h - What the parts of the kernel importer share ---------------===//
//
// A kernel differs from a shader in its pointers, which are plain addresses,
// and in its control flow, which has no structure. So here each function stays
// a function, each block a block and each pointer a `!nir.ptr`, and passes on
// nir do the rest. Arithmetic and composites are the shaders' own code.
//
// Nothing is read until the kernel needs it. A module may hold other kernels
// that we would refuse, and libclc is mostly of no use to any one.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_KERNEL_UNIT_H
#define IR3_LIB_TARGET_SPIRV_KERNEL_UNIT_H

#include "../Importer.h"
#include "Shader/Kernel.h"
#include "llvm/ADT/StringSet.h"

namespace ir3::spirv {

class Program;

/// Memory that is about to be accessed.
struct Place {
  Value pointer;
  /// What its address is a multiple of.
  uint32_t align;
  nir::Access access = nir::Access::None;
};

/// One SPIR-V module of a program: the kernel's own, or libclc.
class Unit {
public:
  Unit(Program &program, Importer &in);

  // Functions.cpp

  /// Its body follows with the next `finishFunctions`. Null on failure.
  mlir::func::FuncOp getFunction(Id id, mlir::Location location);
  void finishFunctions();
  /// Makes `function` the one that is built, and gives it its first block.
  void startFunction(mlir::func::FuncOp function);
  void importInstruction(Instruction inst);
  SmallVector<Instruction> getParameters(const Function &function);
  /// The variable is declared at the top of the function.
  Value createVariable(uint32_t size, uint32_t align);

  // Declarations.cpp

  bool hasAttribute(Id parameter, spv::FunctionParameterAttribute attribute) {
    return annotations.lookup(parameter).attributes >> unsigned(attribute) & 1;
  }
  uint32_t getAlignment(Id id, const ValueType &type) {
    return std::max(annotations.lookup(id).align, type.naturalAlign);
  }
  StringRef getLinkageName(Id id) { return annotations.lookup(id).name; }
  /// The function of that name, or 0.
  Id findExport(StringRef name);
  /// The opcode that declares `type`.
  Op getOpcode(const ValueType &type);
  const ValueType &getPointee(const ValueType &pointer);
  /// The offset in the constant data, if `pointer` plainly leads there.
  std::optional<uint64_t> findData(Value pointer) const;

  // Memory.cpp

  /// Aligned as its type says.
  Place getPlace(Id pointer);
  Place advance(Place place, int64_t bytes);
  Value step(Value pointer, Value index, uint32_t stride);
  Scalars load(const Place &place, mlir::Type scalar, unsigned count);
  Scalars load(const Place &place, const ValueType &type);
  /// These are all of one type, and adjacent.
  void store(const Place &place, ArrayRef<Value> scalars);
  void store(const Place &place, const ValueType &type, ArrayRef<Value> value);
  /// Copies the padding too.
  void copy(const Place &to, const Place &from, const ValueType &type);
  Value toAddress(Value pointer) {
    return nir::PtrToAddressOp::create(b, b.getI64Type(), pointer);
  }

  /// Builds `for (i = start; i < end; i += step) carried = body(i, carried)`,
  /// where `carried` may be null.
  Value emitLoop(Value start, Value end, Value step, Value carried,
                 llvm::function_ref<Value(Value, Value)> body);

  Program &program;
  Importer &in;
  BodyBuilder &b;
  Binary &binary;
  /// What float ops are not permitted unless their instruction says so.
  nir::AluFlags withheld = nir::withhold(nir::Permission::Fast);
  /// Whether `fma` may round twice.
  bool allowsMad = false;

private:
  struct Annotation {
    uint32_t attributes = 0, align = 0;
    StringRef name;
  };

  void readAnnotations();
  void resolve(Id id);
  void importDeclaration(Instruction inst);
  void importVariable(Instruction inst);
  void writeData(uint64_t offset, const ValueType &type, Id id);
  void importBody(const Function &source, mlir::func::FuncOp function);
  nir::AluFlags getFlags(Instruction inst);

  llvm::DenseMap<Id, Annotation> annotations;
  size_t firstFunctionOffset = SIZE_MAX;
  llvm::SmallDenseSet<Id> beingResolved;
  /// Of constant variables in the constant data, and local ones in theirs.
  llvm::DenseMap<Id, uint32_t> offsets;
  llvm::DenseMap<Value, uint32_t> dataPointers;

  llvm::DenseMap<Id, mlir::func::FuncOp> functions;
  SmallVector<Id> unfinished;
  /// The first block of the current function, which gets its own copy of each
  /// declaration that it uses, and the ids of those.
  mlir::Block *prologue = nullptr;
  SmallVector<Id> copied;
};

/// The kernel as a whole. Its parts are in Module.cpp.
class Program {
public:
  Program(Importer &in, mlir::ModuleOp module);
  ~Program();

  void import(Instruction entryPoint);

  /// A word or an address that the driver supplies, `skipped` bytes into the
  /// argument of that kind.
  Value loadHidden(Unit &unit, KernelArgument::Kind kind, mlir::Type type,
                   uint32_t skipped = 0);
  Value getConstantSampler(Unit &unit, const KernelSampler &sampler);
  /// Returns an offset in workgroup memory.
  uint32_t allocateLocal(uint32_t size, uint32_t align);
  Value getLocal(Unit &unit, uint32_t offset, uint32_t size);
  /// Room for one 64-bit number for each subgroup.
  Value getScratch(Unit &unit);

  /// Calls the function of libclc with this mangled name, which gives a value
  /// of `type`.
  Value callLibrary(Unit &caller, StringRef name, ArrayRef<Value> arguments,
                    mlir::Type type);

  /// `wanted`, with a number after it if another function has that name.
  std::string makeName(StringRef wanted);

  mlir::ModuleOp module;
  KernelInfo kernel;

private:
  struct Library;

  void readModes(Id entry);
  void addParameter(Instruction parameter);
  Scalars loadParameter(Instruction parameter, unsigned index);
  void placeInBlock(KernelArgument &argument, uint32_t size, uint32_t align);
  void bind(KernelArgument &argument, nir::ResourceKind kind);
  const KernelArgument &addHidden(KernelArgument argument);
  Place getPlace(Unit &unit, const KernelArgument &argument);
  Value getHandle(Unit &unit, const KernelArgument &argument);
  void finish();

  Importer &in;
  Unit own;
  std::unique_ptr<Library> library;
  llvm::StringSet<> names = {""};
  std::optional<uint32_t> scratch;
  /// Whether any instruction asks for the format of an image.
  bool queriesFormats = false;
};

// The families of instructions. Each returns false if `inst` is not its own.
bool importKernelMemory(Unit &unit, Instruction inst);
bool importKernelAtomic(Unit &unit, Instruction inst);
bool importKernelArithmetic(Unit &unit, Instruction inst);
bool importKernelGroup(Unit &unit, Instruction inst);
bool importBuiltInElement(Unit &unit, Instruction inst);
bool importKernelImage(Unit &unit, Instruction inst);
bool importOpenCLStd(Unit &unit, Instruction inst);

// Arithmetic.cpp
struct Conversion {
  bool isFromSigned, isToSigned;
  bool saturates = false;
  nir::AluFlags rounding = nir::AluFlags::None;
};
/// The flag for an FPRoundingMode.
nir::AluFlags getRounding(std::optional<uint32_t> mode);
void importConversion(Unit &unit, Instruction inst, Id operand,
                      const Conversion &how);

// Atomics.cpp
/// A relaxed one. `comparator` may be null.
Value emitAtomic(Unit &unit, const Place &place, nir::AtomicKind kind,
                 Value value, Value comparator = {});

// Groups.cpp
/// Work-group collectives need them too.
void requireSubgroups(Unit &unit);

// Images.cpp
nir::ResourceKind getImageKind(Unit &unit, const ValueType &image);
/// `image` may be a sampled image; if not, `sampler` may be 0.
void importImageRead(Unit &unit, Instruction inst, Id image, Id sampler,
                     Id coordinate, bool isSigned);
void importImageWrite(Unit &unit, Id image, Id coordinate, Id texel,
                      bool isSigned);
/// As OpenCL C numbers it, which is not how SPIR-V does.
void importImageFormat(Unit &unit, Instruction inst, Id image, bool wantsOrder);

// Memory.cpp
/// Gives null unless the generic pointer leads to the space of the result.
void importCheckedCast(Unit &unit, Instruction inst, Id source);

// Mangled.cpp
/// A call of a function that the module only declares.
void importExternalCall(Unit &unit, Instruction inst);

// Printf.cpp
void importPrintf(Unit &unit, Instruction inst);

// WorkItems.cpp
Scalars loadBuiltIn(Unit &unit, spv::BuiltIn builtIn, const ValueType &type);
Value getWorkgroupInvocations(BodyBuilder &b);

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_KERNEL_UNIT_H
