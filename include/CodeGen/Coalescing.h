//===- Coalescing.h - Decide which values share registers -------*- C++ -*-===//
//
// Op i reads at point 2i and writes at point 2i + 1, so a result may take the
// register of an operand that dies there. A value's life is a list of segments
// of those points.
//
// Values that must or should lie at fixed distances from one another form a
// group, which is then placed as a whole: the results of one op, the operands
// of a run, tied pairs, and a block argument with what is passed to it. An
// operand that cannot join its run's group is copied just before its user.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_COALESCING_H
#define IR3_CODEGEN_COALESCING_H

#include "CodeGen/Constraints.h"
#include "CodeGen/Grid.h"

namespace ir3::codegen {

using Segments = llvm::SmallVector<Segment, 1>;

class Coalescing {
public:
  /// In full registers. A wider group is hard to place.
  static constexpr unsigned usualWidest = 8;

  /// Groups the values of `file`, of which `limit` units exist. Only a run that
  /// is wider makes a group of more than `widest` registers.
  Coalescing(const ConstrainedRegion &region, const RegisterFile &file,
             unsigned limit, unsigned widest = usualWidest);

  /// One of the region's values, under the same number, or else a copy or a
  /// register that an op destroys.
  struct Piece {
    /// Empty for a value of another file.
    Segments segments;
    uint32_t group = 0;
    /// In units, from an origin of the group's own.
    int offset = 0;
    uint8_t width = 0;
  };

  struct Group {
    /// Empty once it has been merged into another.
    llvm::SmallVector<uint32_t, 1> members;
    int lowest = 0, end = 0;
    /// When each offset is taken. Left empty while there is one member.
    std::vector<std::pair<int, Segments>> lanes;
  };

  /// Operand `operand` of op `op` is to be copied to `piece`.
  struct Copy {
    uint32_t op, operand, piece;
  };

  std::vector<Piece> pieces;
  std::vector<Group> groups;
  /// In the order of their ops.
  std::vector<Copy> copies;
  /// The group of the values whose types name their registers. Its offsets
  /// count from the start of the file.
  uint32_t fixedGroup;

private:
  /// What an op yet to be grouped needs of the fixed group as it reads.
  struct Claim {
    uint32_t op;
    int first, end;
  };

  void findSegments();
  void takeHulls();
  void enterFixedRegisters(uint32_t op);
  void groupResults(uint32_t op);
  void groupOperands(uint32_t op);
  void groupRun(uint32_t op, const Run &run, uint32_t group, int offset);
  void groupPreferences();

  uint32_t addGroup();
  void addMember(uint32_t group, uint32_t piece, int offset);
  const Segments *findLane(uint32_t group, int offset) const;
  bool exists(int first, int end) const;
  bool canFix(const Group &group, int shift) const;
  bool canMerge(uint32_t into, uint32_t from, int shift, int widest) const;
  void merge(uint32_t into, uint32_t from, int shift);
  void prefer(uint32_t first, uint32_t second);

  bool isOurs(uint32_t value) const {
    return value != FlatRegion::none && pieces[value].width;
  }

  const ConstrainedRegion &region;
  const RegisterFile &file;
  /// In units.
  int limit, widestGroup;
  llvm::SmallVector<Claim> claims;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_COALESCING_H
