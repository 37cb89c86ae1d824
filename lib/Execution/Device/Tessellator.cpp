//===- Tessellator.cpp - Divides a patch into primitives ------------------===//
//
// Vulkan fixes where the points lie and leaves open how neighbouring rings of
// them are joined. Coordinates are integers, so that a point reached from two
// sides is one point, and the edge shared by two patches has no cracks.
//
//===----------------------------------------------------------------------===//

#include "Tessellator.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <cmath>

using namespace ir3::exec;
using Domain = ir3::TessDomain;
using Spacing = ir3::TessSpacing;

constexpr float maxLevel = 64;
/// Divisions of an edge are multiples of three, so thirds of them are exact.
constexpr int32_t steps = 1 << 20;
constexpr int32_t one = 3 * steps;

/// Where an edge is cut, from 0 to `one`, symmetrically about the middle.
using Division = llvm::SmallVector<int32_t>;

static Division divide(float level, Spacing spacing) {
  bool odd = spacing == Spacing::FractionalOdd;
  float lowest = spacing == Spacing::FractionalEven ? 2 : 1;
  level = level > lowest ? std::min(level, maxLevel - odd) : lowest;
  unsigned segments = std::ceil(level);
  if (spacing == Spacing::Equal)
    level = segments;
  else if (segments % 2 != odd)
    ++segments;

  // The two short segments of fractional spacing lie next to the middle.
  double shortening = (segments - level) / 2.0;
  Division division(segments + 1);
  for (unsigned cut = 0; cut <= segments / 2; ++cut) {
    double distance = cut != 0 && cut == segments / 2 ? cut - shortening : cut;
    division[cut] = 3 * std::lround(distance / level * steps);
    division[segments - cut] = one - division[cut];
  }
  return division;
}

namespace {

class Tessellator {
public:
  Tessellator(const TessellationInfo &info, const TessLevels &levels,
              uint32_t patch)
      : info(info), levels(levels), patch(patch) {}

  TessellatedPatch run();

private:
  struct Point {
    int32_t u, v;
  };
  using Row = llvm::SmallVector<Point>;

  Division divideOuter(unsigned edge) const {
    return divide(levels.outer[edge], info.spacing);
  }
  /// Leaves room for a ring inside, even at level 1.
  Division divideInner(unsigned axis) const {
    return divide(std::max(std::nextafter(1.0f, 2.0f), levels.inner[axis]),
                  info.spacing);
  }
  bool isUndivided(unsigned outerCount, unsigned innerCount) const;

  uint32_t getIndex(Point point);
  void addTriangle(Point a, Point b, Point c);
  void join(const Row &outer, const Row &inner);

  void makeTriangles();
  void makeQuads();
  void makeIsolines();

  const TessellationInfo &info;
  const TessLevels &levels;
  uint32_t patch;
  TessellatedPatch result;
  llvm::DenseMap<std::pair<int32_t, int32_t>, uint32_t> indices;
};

} // namespace

bool Tessellator::isUndivided(unsigned outerCount, unsigned innerCount) const {
  auto isWhole = [&](float level) {
    return divide(level, info.spacing).size() == 2;
  };
  return llvm::all_of(llvm::ArrayRef(levels.outer.data(), outerCount),
                      isWhole) &&
         llvm::all_of(llvm::ArrayRef(levels.inner.data(), innerCount), isWhole);
}

uint32_t Tessellator::getIndex(Point point) {
  auto [entry, isNew] =
      indices.try_emplace({point.u, point.v}, result.points.size());
  if (isNew)
    result.points.push_back(
        {patch, float(point.u) / one, float(point.v) / one});
  return entry->second;
}

void Tessellator::addTriangle(Point a, Point b, Point c) {
  // The domain's origin is at the upper left, so a positive area is clockwise.
  int64_t area =
      int64_t(b.u - a.u) * (c.v - a.v) - int64_t(c.u - a.u) * (b.v - a.v);
  if ((area > 0) != info.clockwise)
    std::swap(b, c);
  for (Point corner : {a, b, c})
    result.primitives.vertices.push_back(getIndex(corner));
}

/// Fills the band between two rows that run the same way, advancing along
/// whichever is behind.
void Tessellator::join(const Row &outer, const Row &inner) {
  size_t lastOuter = outer.size() - 1, lastInner = inner.size() - 1;
  for (size_t i = 0, j = 0; i < lastOuter || j < lastInner;) {
    if (j == lastInner ||
        (i < lastOuter && (2 * i + 1) * lastInner <= (2 * j + 1) * lastOuter)) {
      addTriangle(outer[i], outer[i + 1], inner[j]);
      ++i;
    } else {
      addTriangle(outer[i], inner[j + 1], inner[j]);
      ++j;
    }
  }
}

void Tessellator::makeTriangles() {
  if (isUndivided(3, 1))
    return addTriangle({one, 0}, {0, one}, {0, 0});

  // The side of ring `ring` along the edge where coordinate `edge` is zero. Its
  // points lie straight inwards from the cuts of that edge.
  auto getSide = [](unsigned edge, const Division &cuts, unsigned ring) {
    Row row;
    int32_t third = cuts[ring] / 3;
    for (int32_t cut : llvm::ArrayRef(cuts).drop_front(ring).drop_back(ring)) {
      std::array<int32_t, 3> weights;
      weights[edge] = 2 * third;
      weights[(edge + 1) % 3] = one - cut - third;
      weights[(edge + 2) % 3] = cut - third;
      row.push_back({weights[0], weights[1]});
    }
    return row;
  };

  Division cuts = divideInner(0);
  unsigned segments = cuts.size() - 1, rings = segments / 2;
  for (unsigned edge = 0; edge < 3; ++edge)
    for (unsigned ring = 0; ring < rings; ++ring)
      join(getSide(edge, ring == 0 ? divideOuter(edge) : cuts, ring),
           getSide(edge, cuts, ring + 1));
  if (segments % 2 != 0)
    addTriangle(getSide(0, cuts, rings)[0], getSide(1, cuts, rings)[0],
                getSide(2, cuts, rings)[0]);
}

void Tessellator::makeQuads() {
  auto getRow = [](llvm::ArrayRef<int32_t> cuts, bool alongU, int32_t other) {
    Row row;
    for (int32_t cut : cuts)
      row.push_back(alongU ? Point{cut, other} : Point{other, cut});
    return row;
  };
  if (isUndivided(4, 2))
    return join(getRow({0, one}, true, 0), getRow({0, one}, true, one));

  Division cutsU = divideInner(0), cutsV = divideInner(1);
  auto us = llvm::ArrayRef(cutsU).drop_front().drop_back();
  auto vs = llvm::ArrayRef(cutsV).drop_front().drop_back();
  join(getRow(divideOuter(0), false, 0), getRow(vs, false, us.front()));
  join(getRow(divideOuter(1), true, 0), getRow(us, true, vs.front()));
  join(getRow(divideOuter(2), false, one), getRow(vs, false, us.back()));
  join(getRow(divideOuter(3), true, one), getRow(us, true, vs.back()));
  for (size_t row = 0; row + 1 < vs.size(); ++row)
    join(getRow(us, true, vs[row]), getRow(us, true, vs[row + 1]));
}

void Tessellator::makeIsolines() {
  result.primitives.verticesEach = 2;
  Division lines = divide(levels.outer[0], Spacing::Equal);
  Division cuts = divideOuter(1);
  for (int32_t v : llvm::drop_end(lines))
    for (size_t cut = 0; cut + 1 < cuts.size(); ++cut)
      for (int32_t u : {cuts[cut], cuts[cut + 1]})
        result.primitives.vertices.push_back(getIndex({u, v}));
}

TessellatedPatch Tessellator::run() {
  unsigned edges = info.domain == Domain::Quads       ? 4
                   : info.domain == Domain::Triangles ? 3
                                                      : 2;
  // This discards the patch for NaN too.
  if (!llvm::all_of(llvm::ArrayRef(levels.outer.data(), edges),
                    [](float level) { return level > 0; }))
    return {};

  if (info.domain == Domain::Triangles)
    makeTriangles();
  else if (info.domain == Domain::Quads)
    makeQuads();
  else
    makeIsolines();

  if (info.pointMode) {
    result.primitives = {1, {}};
    llvm::append_range(result.primitives.vertices,
                       llvm::seq<uint32_t>(result.points.size()));
  }
  return std::move(result);
}

TessellatedPatch ir3::exec::tessellate(const TessellationInfo &info,
                                       const TessLevels &levels,
                                       uint32_t patch) {
  return Tessellator(info, levels, patch).run();
}
