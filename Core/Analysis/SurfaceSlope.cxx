#include "Core/Analysis/SurfaceSlope.h"

#include <numeric>
#include <tuple>

#include "Core/Math/BoxTree.h"

namespace pm::bulk {
namespace {

using Weighted = std::vector<std::pair<double, double>>;

// In grain diameters: wide enough that a column has a grain in each layer.
constexpr double columnWidth = 1.5;
// In columns: over what the way downhill is found, and then the slope along it.
constexpr double facingReach = 2.6;
constexpr double slopeReach = 5;
// As tangents: loose grains stand at less than 56°, and more than 17° is no plateau.
constexpr double steepestLoose = 1.5;
constexpr double gentlestFlank = 0.3;

// The highest grain of a column's bed.
struct Top {
  Vector3 plan;  // Its horizontal place; z is 0.
  double height;
  double depth;  // Of the bed under it, which is its weight.
};

struct Stacked {
  std::array<double, 2> column;
  double height;
  int particle;
};

// Gaps part a column into stacks. Its bed is the largest, so grains in flight do not count.
std::vector<Top> topsOf(const Snapshot& snapshot, double diameter) {
  const Vector3& up = snapshot.up;
  const Vector3 first = snapshot.dimension == 2 ? up.cross(Vector3::UnitZ()) : up.unitOrthogonal();
  const Vector3 second = snapshot.dimension == 2 ? Vector3::Zero().eval() : up.cross(first);
  const auto planOf = [&](int i) {
    return Vector3(first.dot(snapshot.places[i]), second.dot(snapshot.places[i]), 0);
  };
  // Where the region cuts through the bed there is no surface, as the grains beyond it show.
  std::vector<Stacked> all;
  for (int i = 0; i < snapshot.count(); ++i) {
    if (snapshot.isInside[i] || snapshot.region) {
      const Vector3 column = (planOf(i) / (columnWidth * diameter)).array().floor();
      all.push_back({{column.x(), column.y()}, up.dot(snapshot.places[i]), i});
    }
  }
  std::sort(all.begin(), all.end(), [](const Stacked& a, const Stacked& b) {
    return std::tie(a.column, a.height, a.particle) < std::tie(b.column, b.height, b.particle);
  });
  std::vector<Top> tops;
  for (auto next = all.begin(); next != all.end();) {
    const std::array<double, 2> column = next->column;
    double largest = 0;
    Top top{};
    int highest = -1;
    while (next != all.end() && next->column == column) {
      const double bottom = next->height - snapshot.radii[next->particle];
      double height = bottom;
      double solid = 0;
      int particle = next->particle;
      for (; next != all.end() && next->column == column &&
             next->height - snapshot.radii[next->particle] <= height + diameter;
           ++next) {
        solid += snapshot.isInside[next->particle] ? snapshot.solids[next->particle] : 0;
        if (next->height + snapshot.radii[next->particle] > height) {
          height = next->height + snapshot.radii[next->particle];
          particle = next->particle;
        }
      }
      if (solid > largest) {
        largest = solid;
        top = {planOf(particle), height, height - bottom};
        highest = particle;
      }
    }
    if (highest >= 0 && snapshot.isInside[highest]) {
      tops.push_back(top);
    }
  }
  return tops;
}

Points plansOf(const std::vector<Top>& tops) {
  Points plans(tops.size());
  std::transform(tops.begin(), tops.end(), plans.begin(), [](const Top& top) { return top.plan; });
  return plans;
}

// A stream that is being poured stands on the heap as a spire. Where many tops are that steep, they
// are the surface of a cohesive heap, and stay.
std::vector<Top> withoutSpires(const std::vector<Top>& tops, double diameter) {
  const BoxTree tree(plansOf(tops));
  std::vector<Top> kept;
  std::copy_if(tops.begin(), tops.end(), std::back_inserter(kept), [&](const Top& top) {
    const std::vector<int> near = tree.within(top.plan, facingReach * columnWidth * diameter);
    const auto below = std::count_if(near.begin(), near.end(), [&](int i) {
      return top.height - tops[i].height >
             diameter + steepestLoose * (top.plan - tops[i].plan).norm();
    });
    return 4 * below < static_cast<std::ptrdiff_t>(near.size());
  });
  return 4 * kept.size() >= 3 * tops.size() ? kept : tops;
}

// Grains that have rolled out over the floor are no part of a heap. Of the others, those over a
// shallow bed count for less, as do those under the overhang of a drum.
std::vector<Top> overDeepBed(std::vector<Top> tops, double diameter) {
  const auto depthAt = [&](double share, bool byVolume) {
    Weighted depths;
    for (const Top& top : tops) {
      depths.emplace_back(top.depth, byVolume ? top.depth : 1);
    }
    return weightedQuantile(std::move(depths), share);
  };
  const double least = std::min(2 * diameter, depthAt(0.9, true) / 2);
  tops.erase(std::remove_if(tops.begin(), tops.end(), [&](auto& top) { return top.depth < least; }),
             tops.end());
  const double median = depthAt(0.5, false);
  for (Top& top : tops) {
    top.depth = std::min(top.depth, median);
  }
  return tops;
}

// A plane by least squares, about a top.
class PlaneFit {
 public:
  PlaneFit(const Top& origin, double length) : origin_(origin), length_(length) {}

  void add(const Top& top, double weight) {
    const Vector3 terms = termsOf(top);
    normal_ += weight * terms * terms.transpose();
    moments_ += weight * (top.height - origin_.height) * terms;
  }

  void solve() {
    // Tops in a row tell no slope across it.
    const Matrix3 slack = (1e-4 * normal_(2, 2) * Vector3(1, 1, 0)).asDiagonal();
    plane_ = (normal_ + slack).inverse() * moments_;
  }

  Vector3 gradient() const { return Vector3(plane_.x(), plane_.y(), 0) / length_; }

  double misfitOf(const Top& top) const {
    return std::abs(top.height - origin_.height - plane_.dot(termsOf(top)));
  }

 private:
  Vector3 termsOf(const Top& top) const {
    return (top.plan - origin_.plan) / length_ + Vector3::UnitZ();
  }

  Top origin_;
  double length_;
  Matrix3 normal_ = Matrix3::Zero();
  Vector3 moments_ = Vector3::Zero();
  Vector3 plane_ = Vector3::Zero();
};

// Reweighted with Cauchy's function, so that a top far off the plane has next to no say.
PlaneFit planeThrough(const std::vector<Top>& tops, const std::vector<int>& chosen,
                      const Top& origin, double diameter, int rounds) {
  PlaneFit last(origin, diameter);
  for (int round = 0; round < rounds; ++round) {
    PlaneFit fit(origin, diameter);
    for (const int i : chosen) {
      const double misfit = round == 0 ? 0 : last.misfitOf(tops[i]) / diameter;
      fit.add(tops[i], tops[i].depth / (1 + misfit * misfit));
    }
    fit.solve();
    last = fit;
  }
  return last;
}

// Height against the way uphill, over the tops nearby that face as this one does. A crest, or the
// curve of a cone, would flatten a plane.
double flankSlopeAt(int own, const std::vector<Top>& tops, const Points& uphill,
                    const std::vector<int>& near, double diameter) {
  std::vector<Top> unrolled;
  std::vector<int> chosen;
  for (const int i : near) {
    if (uphill[i].dot(uphill[own]) > std::sqrt(0.5)) {
      const double way =
          (tops[i].plan - tops[own].plan).dot((uphill[i] + uphill[own]).normalized());
      chosen.push_back(static_cast<int>(unrolled.size()));
      unrolled.push_back({Vector3(way, 0, 0), tops[i].height, 1});
    }
  }
  if (chosen.size() < 2) {
    return 0;
  }
  return planeThrough(unrolled, chosen, {Vector3::Zero(), tops[own].height, 1}, diameter, 3)
      .gradient()
      .x();
}

}  // namespace

double surfaceSlope(const Snapshot& snapshot, double grainRadius) {
  const double diameter = 2 * grainRadius;
  if (snapshot.up.isZero(0)) {
    return 0;
  }
  const std::vector<Top> tops =
      overDeepBed(withoutSpires(topsOf(snapshot, diameter), diameter), diameter);
  const auto count = static_cast<int>(tops.size());
  if (count < 3) {
    return 0;
  }
  const Points plans = plansOf(tops);
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  const BoxTree tree(plans);
  const auto within = [&](int i, double columns) {
    return tree.within(plans[i], columns * columnWidth * diameter);
  };
  const auto degreesOf = [](double slope) { return std::atan(slope) * 180 / M_PI; };

  const PlaneFit whole = planeThrough(tops, all, tops[count / 2], diameter, 10);
  Points uphill;
  Weighted roughness;
  Weighted misfits;
  for (int i = 0; i < count; ++i) {
    const PlaneFit local = planeThrough(tops, within(i, facingReach), tops[i], diameter, 3);
    uphill.push_back(local.gradient().normalized());
    roughness.emplace_back(local.misfitOf(tops[i]), 1);
    misfits.emplace_back(whole.misfitOf(tops[i]), 1);
  }
  // The bumps of single grains would give a level bed a slope everywhere.
  if (weightedQuantile(misfits, 0.8) <= 1.5 * weightedQuantile(roughness, 0.8) + 0.1 * diameter) {
    return degreesOf(whole.gradient().norm());
  }
  // Gentle parts count by the height that they span, so a plateau does not.
  Weighted slopes;
  for (int i = 0; i < count; ++i) {
    const double slope = flankSlopeAt(i, tops, uphill, within(i, slopeReach), diameter);
    if (slope > 0) {
      slopes.emplace_back(slope, std::min(slope, gentlestFlank) * tops[i].depth);
    }
  }
  return degreesOf(weightedQuantile(std::move(slopes), 0.5));
}

}  // namespace pm::bulk
