#include "Core/FEA/Mesh/Sampling.h"

#include <algorithm>
#include <random>

#include "Core/Seeding/SurfacePatches.h"

namespace pm::fea {
namespace {

// In sizes: how near two nodes may be, and a node to a curve, face or border that it is not on.
constexpr double leastGap = 0.72;
constexpr double leastClearance = 0.42;

// Nothing mends a border that the cells miss, so its nodes are closer, and others keep further off.
constexpr double borderGap = 0.5;
constexpr double borderClearance = 0.6;

// Candidates, in the order in which they are offered a place.
struct Candidates {
  std::vector<Sample> onBorders;
  std::vector<Sample> inRegions;
  std::vector<Sample> others;
};

class Sampler {
 public:
  Sampler(const Domain& domain, const Features& features) : domain_(domain), features_(features) {}

  std::vector<Sample> run(const CurveNodes& curves) {
    for (const Vector3& node : curves.nodes) {
      samples_.push_back(sampleAt(node));
    }
    if (domain_.dimension() == 3) {
      std::vector<Sample> alongCurves;
      for (const Segment& part : curves.segments) {
        for (const double share : {0.25, 0.5, 0.75}) {
          alongCurves.push_back(
              sampleAt(part.curve->at(part.start + share * (part.end - part.start))));
        }
      }
      choose(onFaces(), alongCurves, [](const Sample&) { return true; });
    }
    choose(inside(), {}, [&](const Sample& sample) {
      return !domain_.isNearSurface(sample.position, leastClearance * sample.size) &&
             domain_.bodyAt(sample.position) >= 0;
    });
    choose(outside(), {}, [&](const Sample& sample) {
      return !domain_.isNearSurface(sample.position, sample.size / 2) &&
             domain_.bodyAt(sample.position) < 0;
    });
    return std::move(samples_);
  }

 private:
  double uniform() { return static_cast<double>(random_()) / std::minstd_rand::modulus; }

  Sample sampleAt(const Vector3& position, const Vector3& normal = Vector3::Zero()) const {
    return {position, normal, features_.sizeAt(position)};
  }

  void addBorder(const Vector3& from, const Vector3& to, const Vector3& normal,
                 Candidates& candidates) const {
    for (const Region& region : domain_.regions()) {
      if ((region(from) > 0) != (region(to) > 0)) {
        const auto itself = [](const Vector3& point) { return point; };
        candidates.onBorders.push_back(sampleAt(borderBetween(from, to, region, itself), normal));
      }
    }
  }

  Candidates onFaces() {
    Candidates candidates;
    for (int index = 0; index < static_cast<int>(domain_.facets().size()); ++index) {
      const Vector3 normal = domain_.outwardNormal(index);
      std::vector<Facet> pieces = {domain_.facets()[index]};
      while (!pieces.empty()) {
        const Facet piece = longestEdgeFirst(pieces.back());
        pieces.pop_back();
        const Vector3 weights{0.1 + uniform(), 0.1 + uniform(), 0.1 + uniform()};
        const Vector3 offset =
            weights[1] * (piece[1] - piece[0]) + weights[2] * (piece[2] - piece[0]);
        const Sample sample = sampleAt(piece[0] + offset / weights.sum(), normal);
        const double length = (piece[1] - piece[0]).norm();
        // Halving a needle makes ever more needles, so the thinnest are left whole by lot.
        if (length > 0.45 * sample.size &&
            areaVector(piece, 3).norm() > 0.03 * sample.size * sample.size * uniform()) {
          const Vector3 middle = (piece[0] + piece[1]) / 2;
          pieces.insert(pieces.end(), {{piece[0], middle, piece[2]}, {piece[1], middle, piece[2]}});
        } else {
          candidates.others.push_back(sample);
          addBorder(piece[0], piece[1], normal, candidates);
          addBorder(piece[0], piece[2], normal, candidates);
        }
      }
    }
    // These put nodes even in a region that is narrower than the pieces.
    for (const Solid* solid : domain_.solids()) {
      for (const Region& region : domain_.regions()) {
        for (const SurfacePatch& patch : surfaceIn(*solid, region, 0, domain_.size())) {
          const Vector3 normal =
              domain_.bodyAt(patch.centre + 0.02 * domain_.size() * patch.normal) < 0
                  ? patch.normal
                  : Vector3::Zero();
          candidates.inRegions.push_back(sampleAt(patch.centre, normal));
        }
      }
    }
    return candidates;
  }

  Candidates inside() {
    const int dimension = domain_.dimension();
    const Vector3 axes(1, 1, dimension - 2);
    const double finest = (dimension == 2 ? 0.25 : 0.4) * domain_.size();
    Candidates candidates;
    const double widest =
        finest * std::exp2(std::ceil(std::log2(domain_.bounds().sizes().maxCoeff() / finest)));
    std::vector<std::pair<Vector3, double>> cubes = {
        {domain_.bounds().center(), std::max(widest, finest)}};
    while (!cubes.empty()) {
      const auto [centre, side] = cubes.back();
      cubes.pop_back();
      const Sample sample =
          sampleAt(centre + side * axes.cwiseProduct(
                                       Vector3{uniform() - 0.5, uniform() - 0.5, uniform() - 0.5}));
      if (side < 1.3 * finest * sample.size / domain_.size()) {
        candidates.others.push_back(sample);
        for (int axis = 0; axis < dimension; ++axis) {
          addBorder(sample.position, sample.position + side * Vector3::Unit(axis), Vector3::Zero(),
                    candidates);
        }
      } else if (domain_.bodyAt(centre) >= 0 ||
                 domain_.isNearSurface(centre, side * axes.norm() / 2)) {
        for (int part = 0; part < 1 << dimension; ++part) {
          const Vector3 corner(part & 1, part >> 1 & 1, part >> 2);
          cubes.emplace_back(centre + side / 2 * (corner - axes / 2), side / 2);
        }
      }
    }
    return candidates;
  }

  // Twice as far apart as the nodes under them.
  Candidates outside() const {
    Candidates candidates;
    for (const Sample& sample : samples_) {
      if (!sample.normal.isZero(0)) {
        candidates.others.push_back({sample.position + 1.3 * sample.size * sample.normal,
                                     Vector3::Zero(), 2 * sample.size, true});
      }
    }
    return candidates;
  }

  // Takes each allowed candidate that no node so far crowds.
  void choose(Candidates candidates, const std::vector<Sample>& lines,
              const std::function<bool(const Sample&)>& isAllowed) {
    std::vector<Sample> all;
    for (std::vector<Sample>* rank :
         {&candidates.onBorders, &candidates.inRegions, &candidates.others}) {
      std::shuffle(rank->begin(), rank->end(), random_);
      all.insert(all.end(), rank->begin(), rank->end());
    }
    if (all.empty()) {
      return;
    }
    Points positions;
    for (const Sample& sample : all) {
      positions.push_back(sample.position);
    }
    const BoxTree tree(positions);
    std::vector<bool> isCrowded(all.size());
    const auto crowd = [&](const std::vector<Sample>& sources, double reach) {
      for (const Sample& source : sources) {
        for (const int other : tree.within(source.position, reach * source.size)) {
          isCrowded[other] = isCrowded[other] || source.sharesSideWith(all[other]);
        }
      }
    };
    crowd(samples_, borderGap);
    crowd(lines, leastClearance);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i == candidates.onBorders.size()) {
        crowd(samples_, leastGap);
        crowd(candidates.onBorders, borderClearance);
      }
      if (!isCrowded[i] && isAllowed(all[i])) {
        samples_.push_back(all[i]);
        crowd({all[i]}, i < candidates.onBorders.size() ? borderGap : leastGap);
      }
    }
  }

  const Domain& domain_;
  const Features& features_;
  std::minstd_rand random_{1};
  std::vector<Sample> samples_;
};

}  // namespace

std::vector<Sample> sampleDomain(const Domain& domain, const Features& features,
                                 const CurveNodes& curves) {
  return Sampler(domain, features).run(curves);
}

}  // namespace pm::fea
