//===- Wave.h - Invocations that run one shader in step -------------------===//
//
// Each SSA value has a row of 64-bit cells for each element, one for each lane.
// An op writes only the cells of the active lanes.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_INTERPRETER_WAVE_H
#define IR3_LIB_EXECUTION_INTERPRETER_WAVE_H

#include "Dialect/NIR/IR/Evaluate.h"
#include "Dialect/NIR/IR/Ops.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Execution/Interpreter/Interpreter.h"

#include <map>

namespace ir3::exec {

/// What one lane is given, and where its outputs go.
struct Invocation {
  std::array<uint32_t, 3> localId = {};
  uint32_t invocationId = 0;
  uint32_t primitiveId = 0;
  uint32_t outputVertex = 0;
  DomainPoint point;

  const VertexInput *attributes = nullptr;
  /// The vertices of the input patch or primitive.
  llvm::ArrayRef<Vertex> inputs;
  /// Several only for a control shader.
  llvm::MutableArrayRef<Vertex> outputs;
  /// Holds the per-patch values, tessellation levels included.
  Vertex *patch = nullptr;

  std::vector<EmittedVertex> emitted;
  /// For each stream.
  std::array<bool, maxVertexStreams> startsStrip = {true, true, true, true};

  /// The lane's number modulo 4 is its place in the quad.
  Quad *quad = nullptr;
  bool isHelper = false;
};

/// The slots of `Invocation::patch` that no location uses.
constexpr unsigned outerLevelsSlot = Vertex::Position;
constexpr unsigned innerLevelsSlot = Vertex::PointSize;
/// A slot that the device sets only after the geometry shader.
constexpr unsigned vertexFlagsSlot = Vertex::PointCoord;

/// What is the same for all lanes.
struct Launch {
  const Resources *resources = nullptr;
  DrawInfo draw;
  /// How many of a `Vertex`'s distances are for clipping.
  unsigned numClipDistances = 0;
  bool hasTriangleDomain = false;
  std::array<uint32_t, 3> groupId = {};
  std::array<uint32_t, 3> groupCount = {};
  std::array<uint32_t, 3> workgroupSize = {};
};

/// What transform feedback writes of the last stage, which `info` describes.
std::vector<Capture> getCaptures(const nir::ShaderInfo &info,
                                 unsigned numClipDistances);

/// A `Texel` holds 32 bits for each component, whatever the shader's type.
uint32_t widenComponent(uint64_t bits, nir::ScalarType type, bool isSigned);
uint64_t narrowComponent(uint32_t bits, nir::ScalarType type);

/// A word of the quad's vertices, at the point with these weights.
uint32_t blend(const Quad &quad, unsigned word, std::array<float, 2> weights);

template <typename OpT>
bool isPerPatch(OpT op) {
  return has(op.getFlags(), nir::IOFlags::Patch) ||
         op.getBuiltin() == nir::Builtin::TessLevelOuter ||
         op.getBuiltin() == nir::Builtin::TessLevelInner;
}

/// Without the layer.
unsigned getNumCoords(nir::Dim dim);

/// The lane of its subgroup that `lane` reads in a shuffle.
uint32_t getSourceLane(nir::ShuffleKind kind, uint32_t lane, uint32_t amount,
                       uint32_t cluster);

/// Visits the ascending `lanes` in aligned groups of `size`, a power of two.
void forEachGroup(llvm::ArrayRef<uint32_t> lanes, uint32_t size,
                  llvm::function_ref<void(llvm::ArrayRef<uint32_t>)> visit);

/// Either tessellation stage may declare each mode.
void mergeModes(TessellationInfo &modes, const nir::ShaderInfo &info);

/// `TrackedWave` derives from this, and takes over op by op.
class Wave {
public:
  Wave(mlir::ModuleOp module, const InterpreterOptions &options);
  virtual ~Wave() = default;

  const nir::ShaderInfo &getInfo() const { return info; }
  mlir::ModuleOp getModule() const { return module; }

  virtual llvm::Error run(const Launch &launch,
                          llvm::MutableArrayRef<Invocation> invocations);

protected:
  /// Lane numbers, in increasing order.
  using Lanes = llvm::SmallVector<uint32_t, 0>;

  /// The cells of a value; none for an optional operand that is absent.
  struct Cells {
    uint64_t *data = nullptr;
    size_t numLanes = 0;
    unsigned numElements = 0;
    nir::ScalarType type = nir::ScalarType::I64;

    explicit operator bool() const { return data; }
    uint64_t &operator()(unsigned lane, unsigned element = 0) const {
      return data[element * numLanes + lane];
    }
    float getFloat(unsigned lane, unsigned element = 0) const {
      return nir::decodeFloat((*this)(lane, element), type);
    }
    int64_t getSigned(unsigned lane, unsigned element = 0) const {
      return llvm::SignExtend64((*this)(lane, element), nir::getBitWidth(type));
    }
  };

  struct LoopState {
    nir::LoopOp loop;
    Lanes continued, broken;
  };

  /// What a pointer's high word, or a handle, stands for.
  struct Object {
    llvm::MutableArrayRef<uint8_t> bytes;
    /// If not 0, each lane has this many of the bytes to itself.
    size_t bytesPerLane = 0;
    /// Null for a variable, and where nothing is bound.
    const Descriptor *descriptor = nullptr;
    std::vector<uint8_t> storage;
    std::array<uint32_t, 3> binding = {};
  };

  // Wave.cpp
  Cells at(mlir::Value value);
  std::string describe(mlir::Operation *op, const llvm::Twine &message) const;
  void fail(mlir::Operation *op, const llvm::Twine &message);
  virtual void copy(mlir::ValueRange from, mlir::ValueRange to);
  void runBlock(mlir::Block &block);
  virtual void execute(mlir::Operation *op);
  void executeAlu(mlir::Operation *op);
  void executeVectorOp(mlir::Operation *op);
  void executeIf(nir::IfOp op);
  void executeLoop(nir::LoopOp op);
  void executeForeign(mlir::Operation *op);
  void callFunction(mlir::func::FuncOp function, mlir::ValueRange arguments,
                    mlir::ValueRange results);
  void leaveBy(mlir::Operation *jump, mlir::ValueRange to, Lanes &waiting);

  /// Sets each element of `value` in each active lane.
  void produce(mlir::Value value,
               llvm::function_ref<uint64_t(unsigned, unsigned)> element);

  // Memory.cpp
  void resetMemory();
  uint64_t addObject(size_t size, bool perLane, uint8_t fill);
  uint64_t getSpaceObject(nir::Space space);
  uint64_t getResourceObject(nir::ResourceOp op, uint32_t element);
  uint64_t getGlobalPointer(nir::GlobalOp op);
  const Descriptor *getDescriptor(mlir::Operation *op, uint64_t handle);
  void executePointerOp(mlir::Operation *op);
  void executeAccess(mlir::Operation *op);
  uint8_t *locate(mlir::Operation *op, nir::Space space, uint64_t pointer,
                  uint64_t offset, unsigned size, unsigned lane, bool mayFail);

  // Images.cpp
  const ImageView *getImage(mlir::Operation *op, uint64_t handle);
  void executeTex(nir::TexOp op);
  Texel sampleTexture(nir::TexOp op, const ImageView &image, unsigned lane);
  TexelCoord getFetchCoord(nir::TexOp op, unsigned lane);
  Texel queryTexture(nir::TexOp op, const ImageView &image, unsigned lane);
  template <typename OpT>
  void forEachTexel(
      OpT op,
      llvm::function_ref<void(unsigned, const ImageView &, TexelCoord)> visit);
  void executeImageOp(mlir::Operation *op);

  // Stages.cpp
  Texel readSystemValue(nir::SystemValueOp op, unsigned lane);
  Texel readFragmentValue(nir::SystemValueOp op, unsigned lane);
  void executeSystemValue(nir::SystemValueOp op);
  template <typename OpT>
  unsigned getWordIndex(OpT op, unsigned lane, unsigned element);
  template <typename OpT>
  uint32_t *findOutput(OpT op, unsigned lane, unsigned element);
  uint32_t readInput(nir::LoadInputOp op, unsigned lane, unsigned element);
  uint32_t interpolate(nir::LoadInputOp op, unsigned lane, unsigned word);
  void executeStageOp(mlir::Operation *op);

  // Subgroups.cpp
  void executeDerivative(nir::DerivativeOp op);
  void executeSubgroupOp(mlir::Operation *op, llvm::ArrayRef<uint32_t> lanes);
  void executeShuffle(nir::ShuffleOp op, llvm::ArrayRef<uint32_t> lanes);
  void executeScan(nir::ScanOp op, llvm::ArrayRef<uint32_t> lanes);

  mlir::ModuleOp module;
  const nir::ShaderInfo &info;
  unsigned subgroupSize;
  uint64_t stepLimit;
  uint64_t *work;
  /// The first row of each value.
  llvm::DenseMap<mlir::Value, size_t> rows;
  size_t numRows = 0;
  llvm::DenseMap<std::pair<unsigned, uint32_t>, uint32_t> globalSizes;

  // The state of one run.
  const Launch *launch = nullptr;
  llvm::MutableArrayRef<Invocation> invocations;
  std::vector<uint64_t> cells;
  Lanes active;
  LoopState *innermostLoop = nullptr;
  llvm::SmallVector<mlir::Operation *> callStack;
  uint64_t steps = 0;
  std::optional<std::string> failure;

  /// Object 0 is what the null pointer points to.
  std::vector<Object> objects;
  llvm::DenseMap<mlir::Operation *, uint64_t> variables;
  llvm::DenseMap<std::pair<unsigned, uint32_t>, uint64_t> globals;
  std::map<std::array<uint32_t, 3>, uint64_t> descriptors;
  std::array<uint64_t, nir::getMaxEnumValForSpace() + 1> spaces = {};
};

using WaveFactory = llvm::function_ref<std::unique_ptr<Wave>(mlir::ModuleOp)>;

/// Borrows the modules.
llvm::Expected<std::unique_ptr<Executor>>
createInterpreter(llvm::ArrayRef<mlir::ModuleOp> modules,
                  const InterpreterOptions &options, WaveFactory createWave);

} // namespace ir3::exec

#endif // IR3_LIB_EXECUTION_INTERPRETER_WAVE_H
