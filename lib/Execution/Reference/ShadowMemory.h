//===- ShadowMemory.h - What may be in memory, and who races for it -------===//
//
// Beside each byte is the store that wrote it and, where invocations share it,
// when it was last read and written. Two accesses race unless one invocation
// made both or a barrier lies between them. Racing stores leave either value,
// and a racing load gives an undefined one.
//
// A load that races with a later store has already handed on its value. The
// store notes that in `Hindsight`, and the script is run again.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_REFERENCE_SHADOWMEMORY_H
#define IR3_LIB_EXECUTION_REFERENCE_SHADOWMEMORY_H

#include "Estimate.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"

#include <map>

namespace ir3::exec::ref {

/// The kinds of memory that barriers tell apart.
enum class Storage : uint8_t { Buffer, Shared, Image, Output, Private };

/// Stands for accesses that are not ordered among themselves.
struct Stamp {
  enum Spread : uint8_t { Lane, Subgroup, Wave, Waves };

  /// Which run of a wave made the latest; 0 for no access at all.
  uint32_t wave = 0;
  uint32_t time = 0;
  uint16_t lane = 0;
  Spread spread = Lane;
  /// 1 + their `AtomicKind`, if all are atomics of one kind.
  uint8_t atomic = 0;

  bool operator==(const Stamp &) const = default;
};

/// Orders accesses by the barriers between them, whose number is the time.
class Clock {
public:
  void startWave(unsigned numLanes, unsigned subgroupSize);
  void advance() { ++time; }
  void synchronize(Storage storage);
  void synchronize(Storage storage, unsigned subgroup);

  uint32_t getWave() const { return wave; }
  uint32_t getTime() const { return time; }
  uint32_t getLastBarrier(Storage storage) const {
    return barriers[unsigned(storage)];
  }
  bool isOrdered(const Stamp &earlier, unsigned lane, Storage storage) const;
  /// Adds an access by `lane`.
  Stamp update(const Stamp &earlier, unsigned lane, Storage storage,
               uint8_t atomic = 0) const;

private:
  using Times = std::array<uint32_t, unsigned(Storage::Private)>;

  uint32_t wave = 0, time = 0;
  unsigned subgroupSize = 1;
  Times barriers = {};
  std::vector<Times> subgroupBarriers;
};

/// What earlier runs of the script learnt about one region.
struct Hindsight {
  /// For a byte, the first and last time at which reading it is a race.
  llvm::DenseMap<uint64_t, std::pair<uint32_t, uint32_t>> races;
  /// The bytes that a store with a doubtful address may reach.
  llvm::BitVector open;
  /// This run read something that it should not have trusted.
  bool isNew = false;
};

struct Stored {
  Estimate value;
  uint64_t offset = 0;
  /// Null for what is checked but is no result of the shader's.
  mlir::Operation *op = nullptr;
  /// No other store has taken any of its bytes.
  bool isWhole = true;
};

struct Accessor {
  const Clock &clock;
  unsigned lane;
  Storage storage;
  mlir::Operation *op;
  /// Why the access may not take place.
  Doubt doubt = Doubt::None;
};

/// The shadow of one allocation.
class Region {
public:
  /// Memory that no two invocations share has no hindsight.
  Region(llvm::MutableArrayRef<uint8_t> bytes, bool isDefined,
         Hindsight *hindsight);

  llvm::MutableArrayRef<uint8_t> getBytes() const { return bytes; }

  /// Without regard to races.
  Estimate peek(uint64_t offset, ScalarType type) const;
  Estimate load(uint64_t offset, ScalarType type, const Accessor &by);
  void store(uint64_t offset, Estimate value, const Accessor &by);
  /// Returns the old value, if it `isRead`.
  Estimate update(uint64_t offset, nir::AtomicKind kind, const Estimate &value,
                  const Estimate *comparator, bool isRead, const Accessor &by);
  /// Any of these bytes may have been overwritten.
  void clobber(uint64_t begin, uint64_t end, Doubt doubt);

  bool isOpen(uint64_t offset, unsigned size) const;
  /// In the order of their offsets. What a later store left of one comes byte
  /// by byte.
  void forEachStored(llvm::function_ref<void(const Stored &)> visit) const;

private:
  static constexpr unsigned pageSize = 256;
  /// The slots that are no index into `stores`.
  enum : uint32_t { Initial, Unstable, Undefined, FirstStore };

  struct History {
    Stamp read, written;
  };
  template <typename T>
  using Pages = std::vector<std::unique_ptr<std::array<T, pageSize>>>;
  template <typename T>
  T &touch(Pages<T> &pages, uint64_t offset);

  uint32_t getSlot(uint64_t offset) const;
  void setSlot(uint64_t offset, uint32_t slot);
  /// The store whose value is exactly these bytes.
  const Stored *findWhole(uint64_t offset, unsigned size) const;
  void put(uint64_t offset, const Estimate &value, mlir::Operation *op);
  bool noteRead(uint64_t offset, unsigned size, const Accessor &by);
  bool noteWrite(uint64_t offset, unsigned size, const Accessor &by,
                 uint8_t atomic);

  llvm::MutableArrayRef<uint8_t> bytes;
  bool isDefined;
  bool wasRead = false;
  Hindsight *hindsight;
  Pages<uint32_t> slots;
  Pages<History> histories;
  std::vector<Stored> stores;
};

} // namespace ir3::exec::ref

#endif // IR3_LIB_EXECUTION_REFERENCE_SHADOWMEMORY_H
