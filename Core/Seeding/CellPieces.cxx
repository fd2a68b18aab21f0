#include "Core/Seeding/CellPieces.h"

#include "Core/Math/DisjointSets.h"

namespace pm {
namespace {

// A point of the cell's material, clear of its surface.
Vector3 pointNear(const CutCell& cell, const Vector3& target) {
  if (!cell.chords) {
    return cell.centroid;
  }
  Vector3 nearest = cell.chords->front().middle;
  for (const Chord& chord : *cell.chords) {
    Vector3 point = chord.middle;
    point.x() += std::clamp(target.x() - point.x(), -0.4 * chord.length, 0.4 * chord.length);
    nearest = (point - target).squaredNorm() < (nearest - target).squaredNorm() ? point : nearest;
  }
  return nearest;
}

}  // namespace

std::vector<CutCell> piecesOf(const Solid& solid, const Eigen::Vector3i& index,
                              const std::vector<Chord>& chords) {
  const int count = static_cast<int>(chords.size());
  DisjointSets joined(count);
  std::map<int, int> nearest;  // Of each piece so far.
  for (int chord = 1; chord < count; ++chord) {
    const auto distanceTo = [&](int other) {
      return (chords[other].middle - chords[chord].middle).squaredNorm();
    };
    nearest.clear();
    for (int other = 0; other < chord; ++other) {
      int& best = nearest.try_emplace(joined.find(other), other).first->second;
      best = distanceTo(other) < distanceTo(best) ? other : best;
    }
    for (const auto& [piece, other] : nearest) {
      if (!solid.separates(chords[chord].middle, chords[other].middle)) {
        joined.join(chord, other);
      }
    }
  }
  std::vector<CutCell> pieces;
  for (const std::vector<int>& members : joined.sets()) {
    std::vector<Chord> own;
    Eigen::Vector4d moments = Eigen::Vector4d::Zero();
    for (const int member : members) {
      own.push_back(chords[member]);
      moments += own.back().share * own.back().middle.homogeneous();
    }
    pieces.push_back({index, moments.w(), moments.hnormalized(),
                      std::make_shared<const std::vector<Chord>>(std::move(own))});
  }
  return pieces;
}

bool areJoined(const Solid& solid, const CutCell& a, const CutCell& b) {
  if (!a.chords && !b.chords) {
    return true;
  }
  const Vector3 middle = pointNear(b, b.centroid);
  if (!solid.separates(pointNear(a, a.centroid), middle)) {
    return true;
  }
  // In a thin curved wall the way between the middles leaves the material.
  const Vector3 near = pointNear(a, middle);
  return !solid.separates(near, pointNear(b, near));
}

bool isJoinedTo(const Solid& solid, const CutCell& cell, const Vector3& point) {
  return !solid.separates(pointNear(cell, point), point);
}

std::vector<CutCell>::const_iterator firstCellFrom(const std::vector<CutCell>& cells,
                                                   const Eigen::Vector3i& index) {
  return std::partition_point(cells.begin(), cells.end(),
                              [&](const CutCell& cell) { return isInRowOrder(cell.index, index); });
}

const CutCell* cellHolding(const Solid& solid, const Tiling& tiling,
                           const std::vector<CutCell>& cells, const Vector3& point) {
  const Eigen::Vector3i index = tiling.tileAt(point);
  for (auto cell = firstCellFrom(cells, index); cell != cells.end() && cell->index == index;
       ++cell) {
    if (!cell->chords || isJoinedTo(solid, *cell, point)) {
      return &*cell;
    }
  }
  const CutCell* nearest = nullptr;
  double least = HUGE_VAL;
  const Eigen::Vector3i reach(tiling.triangular ? 4 : 2, 2, solid.dimension() == 2 ? 0 : 2);
  forCellsAround(cells, index, reach, [&](const CutCell& cell) {
    const double distance = (cell.centroid - point).squaredNorm();
    if (distance < least && isJoinedTo(solid, cell, point)) {
      least = distance;
      nearest = &cell;
    }
  });
  return nearest;
}

}  // namespace pm
