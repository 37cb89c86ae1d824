//===- Results.h - What a run left, and how another compares --------------===//

#ifndef IR3_LIB_EXECUTION_REFERENCE_RESULTS_H
#define IR3_LIB_EXECUTION_REFERENCE_RESULTS_H

#include "TrackedWave.h"

namespace ir3::exec::ref {

class Results {
public:
  /// `tracking` has finished, and must outlive this.
  explicit Results(const Tracking &tracking);

  uint64_t getNumComparable() const { return numComparable; }
  Verdict compare(const amber::Runner &other) const;

private:
  /// Calls `visit` with each recorded vertex's offset and outputs.
  void forEachVertex(
      llvm::function_ref<void(uint64_t, const Outputs &)> visit) const;
  void compareBuffer(const amber::Buffer &buffer,
                     llvm::ArrayRef<uint8_t> actual, Verdict &verdict) const;
  void compareVertices(llvm::ArrayRef<uint8_t> actual, Verdict &verdict) const;
  /// Why nothing can be said of a buffer.
  Doubt getDoubt(const amber::Buffer &buffer) const;

  const Tracking &tracking;
  uint64_t numComparable = 0;
};

} // namespace ir3::exec::ref

#endif // IR3_LIB_EXECUTION_REFERENCE_RESULTS_H
