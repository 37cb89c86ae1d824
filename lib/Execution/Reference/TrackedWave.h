//===- TrackedWave.h - A wave that knows what else could have happened ----===//
//
// Each cell of the interpreter has an `Estimate` beside it. A lane whose branch
// is in doubt *forks*: it takes both ways, and its values are joined where the
// two meet again. Until then, each way has its own view of the lane's
// variables, and whatever else it stores may or may not be stored. This is
// abstract interpretation (Cousot and Cousot), applied to a single input.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_REFERENCE_TRACKEDWAVE_H
#define IR3_LIB_EXECUTION_REFERENCE_TRACKEDWAVE_H

#include "../Interpreter/Wave.h"
#include "Execution/Reference/Reference.h"
#include "Texels.h"

#include <deque>

namespace ir3::exec::ref {

/// The outputs that have been written to one vertex, patch or fragment.
struct Outputs {
  struct Word : Stored {
    Stamp written;
  };

  /// `offset` counts words.
  const Word *find(uint64_t offset) const;
  Word &get(uint64_t offset);

  llvm::SmallVector<Word, 0> words;
};

/// The device copies vertices, so each carries the number of its `Outputs`, in
/// a word that has no other use.
constexpr unsigned outputsWord = 4 * Vertex::Layer + 3;

/// What all the stages share during one run of a script.
struct Tracking {
  using Hindsights = std::map<std::pair<Storage, uint64_t>, Hindsight>;

  Tracking(const amber::Script &script, const ReferenceOptions &options,
           Hindsights &hindsights);

  /// The buffer that holds `byte`.
  Region &findBuffer(const uint8_t *byte);

  const amber::Script &script;
  const amber::Pipeline &pipeline;
  const ReferenceOptions &options;
  Hindsights &hindsights;
  amber::Runner runner;
  std::vector<Region> buffers;
  Clock clock;
  /// The first is for a vertex with none.
  std::deque<Outputs> outputs{1};
  std::map<std::pair<const uint8_t *, uint32_t>, ImageRange> imageRanges;

  llvm::BitVector reached;
  std::string misbehavior;
  bool isCutShort = false;
  bool actsOnUndefined = false;
  /// Some stage, or some op of one, asks for the signs of its zeros.
  bool keepsSignedZeros = false;
  /// Why other vertices might leave the last stage, or other pixels be covered.
  Doubt vertexDoubt = Doubt::None;
  bool isCoverageOpen = false;
  /// How far a point of a patch may lie from where our tessellator puts it.
  double domainError = 0;
  TessellationInfo tessellation{.domain = ir3::TessDomain::None};

private:
  size_t lastBuffer = 0;
};

class TrackedWave final : public Wave {
public:
  TrackedWave(mlir::ModuleOp module, Tracking &tracking);

  llvm::Error run(const Launch &launch,
                  llvm::MutableArrayRef<Invocation> invocations) override;

private:
  /// What one way of a forked lane has stored to its variables. The variables
  /// themselves stay as they were until all the ways have met.
  using Overlay = llvm::DenseMap<std::pair<Region *, uint64_t>, Estimate>;

  /// The lanes that will go on from one place.
  struct Waiting {
    Lanes lanes;
    std::map<unsigned, Overlay> overlays;
  };

  struct LaneState {
    /// Of the way that is running.
    Overlay overlay;
    /// How many other ways the lane has still to go, or has gone and waits.
    unsigned forks = 0;
    Doubt doubt = Doubt::None;
    /// Why it may have been demoted or terminated.
    Doubt killed = Doubt::None;
    bool mayHaveEnded = false;
  };

  struct TrackedLoop {
    nir::LoopOp loop;
    Waiting continued, broken;
    /// The body's next arguments, by element and lane. A forked lane still
    /// reads the present ones.
    std::vector<Estimate> next;
  };

  /// Where an access goes. There is no region if it is out of bounds.
  struct Place {
    Region *region = nullptr;
    uint64_t offset = 0;
    /// The bytes of the region that the pointer's object covers.
    uint64_t begin = 0, end = 0;
  };

  // TrackedWave.cpp
  size_t indexOf(const Cells &of, unsigned lane, unsigned i = 0) const {
    return &of(lane, i) - cells.data();
  }
  Estimate get(const Cells &of, unsigned lane, unsigned i = 0) const {
    size_t index = indexOf(of, lane, i);
    return isPlain[index] ? Estimate::exact(cells[index], of.type)
                          : estimates[index];
  }
  Doubt getDoubt(const Cells &of, unsigned lane) const;
  Doubt getForkDoubt(unsigned lane) const {
    return lanes[lane].forks ? lanes[lane].doubt : Doubt::None;
  }
  /// Why the lane's writes to what others see may not take place.
  Doubt getWriteDoubt(unsigned lane) const {
    return std::max(getForkDoubt(lane), lanes[lane].killed);
  }
  void set(const Cells &of, unsigned lane, unsigned i, const Estimate &value);
  void setAny(const Cells &of, unsigned lane, Doubt doubt);
  /// Notes that the active lanes act on a value.
  void actOn(const Cells &value);
  void setPlain(const Cells &of);
  void misbehave(mlir::Operation *op, const llvm::Twine &message);
  void cutShort(mlir::Operation *op, const llvm::Twine &message);
  void execute(mlir::Operation *op) override;
  void copy(mlir::ValueRange from, mlir::ValueRange to) override;
  void arrive(mlir::ValueRange from, mlir::ValueRange to,
              llvm::ArrayRef<uint32_t> arrived);
  void park(Waiting &waiting);
  void resume(Waiting &waiting);
  void trackAlu(mlir::Operation *op);
  void trackVectorOp(mlir::Operation *op);
  void trackIf(nir::IfOp op);
  void trackLoop(nir::LoopOp op);
  void trackContinue(mlir::Operation *op);

  // TrackedMemory.cpp
  void trackBarrier(nir::BarrierOp op);
  void trackPointerOp(mlir::Operation *op);
  void trackResource(nir::ResourceOp op);
  void trackDeref(nir::DerefOp op);
  Place findPlace(mlir::Operation *op, nir::Space space, uint64_t pointer,
                  unsigned size, unsigned lane);
  void clobber(mlir::Operation *op, const Place &place, const Estimate &pointer,
               unsigned size, unsigned lane);
  Estimate loadOwn(Region &region, uint64_t offset, ScalarType type,
                   unsigned lane);
  void forget(Region &region, uint64_t begin, uint64_t end, unsigned lane,
              Doubt doubt);
  void trackAccess(mlir::Operation *op);

  // TrackedImages.cpp
  Interval getRange(const Cells &of, unsigned lane, unsigned i,
                    const Cells &divisor = {}) const;
  Interval estimateLod(nir::TexOp op, const ImageView &image,
                       const Sampler &sampler, unsigned lane);
  TexelEstimate trackSample(nir::TexOp op, const ImageView &image,
                            unsigned lane);
  TexelEstimate trackQuery(nir::TexOp op, const ImageView &image,
                           unsigned lane);
  void setTexel(const Cells &result, unsigned lane, const TexelEstimate &texel,
                nir::ImageFlags flags);
  void trackTex(nir::TexOp op);
  template <typename OpT>
  void trackImageOp(OpT op);

  // TrackedStages.cpp
  Estimate readVertex(const Vertex &vertex, unsigned word) const;
  Estimate estimateVarying(nir::LoadInputOp op, unsigned lane, unsigned word);
  Estimate estimateInput(nir::LoadInputOp op, unsigned lane, unsigned element);
  Interval estimateRasterized(double value, double scale) const;
  void trackSystemValue(nir::SystemValueOp op);
  template <typename OpT>
  Doubt getSlotDoubt(OpT op, unsigned lane);
  template <typename OpT>
  std::pair<Outputs *, uint64_t> findOutputs(OpT op, unsigned lane,
                                             unsigned element);
  void trackLoadOutput(nir::LoadOutputOp op);
  void trackStoreOutput(nir::StoreOutputOp op);
  void trackKill(mlir::Operation *op);
  void trackStageOp(mlir::Operation *op);
  void finishPatch(const Vertex &patch);
  void finishFragment(unsigned lane);

  // TrackedSubgroups.cpp
  Doubt getPresenceDoubt(unsigned lane) const;
  void trackDerivative(nir::DerivativeOp op);
  void trackShuffle(nir::ShuffleOp op, llvm::ArrayRef<uint32_t> members);
  void trackScan(nir::ScanOp op, llvm::ArrayRef<uint32_t> members);
  void trackSubgroupOp(mlir::Operation *op, llvm::ArrayRef<uint32_t> members);

  Tracking &tracking;
  bool isOtherDevice;
  /// For `Tracking::reached`; empty unless this is the stage under test.
  llvm::DenseMap<mlir::Operation *, unsigned> opNumbers;
  /// An op whose effect shows in the depth attachment, if any.
  mlir::Operation *depthOp = nullptr;
  bool writesDepth = false, writesSampleMask = false;

  /// Set for a cell that is exact and no more, whose estimate is then stale.
  std::vector<uint8_t> isPlain;
  Estimate *estimates = nullptr;
  llvm::SmallVector<Estimate, 0> estimateStorage;
  std::vector<LaneState> lanes;
  TrackedLoop *trackedLoop = nullptr;
  /// The lanes that have yielded to the innermost `if`.
  const Waiting *yielded = nullptr;
  /// The shadows of the objects that the wave owns, by their numbers.
  std::deque<std::optional<Region>> ownRegions;
  std::vector<Outputs> fragments;
  /// What barriers have covered since the last one that waited for everyone.
  nir::Semantics fenced = nir::Semantics::None;
};

} // namespace ir3::exec::ref

#endif // IR3_LIB_EXECUTION_REFERENCE_TRACKEDWAVE_H
