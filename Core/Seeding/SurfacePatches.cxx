#include "Core/Seeding/SurfacePatches.h"

#include <algorithm>

#include "Core/Model/Error.h"

namespace pm {
namespace {

// Halves each facet until its pieces are small, and smaller still along the region's border.
class PatchFinder {
 public:
  PatchFinder(const Solid& solid, const Region& region, double tolerance, double spacing)
      : solid_(solid),
        region_(region),
        tolerance_(tolerance),
        dimension_(solid.dimension()),
        pieceSize_(std::min(spacing, solid.bounds().diagonal().norm()) /
                   (dimension_ == 2 ? 8 : 2)) {}

  std::vector<SurfacePatch> find(const std::vector<Facet>& facets) {
    for (const Facet& facet : facets) {
      const std::size_t firstPatch = patches_.size();
      const std::size_t firstTouch = touches_.size();
      divide(facet);
      if (patches_.size() > firstPatch || touches_.size() > firstTouch) {
        const Vector3 normal = outwardNormal(facet);
        orient(patches_, firstPatch, normal);
        orient(touches_, firstTouch, normal);
      }
    }
    return std::move(patches_.empty() ? touches_ : patches_);
  }

 private:
  bool holds(const Vector3& point) const { return region_(point) <= tolerance_; }

  // Zero for a facet with solid on both sides, as where two blocks meet.
  Vector3 outwardNormal(const Facet& facet) const {
    const Vector3 normal = areaVector(facet, dimension_).normalized();
    const Vector3 centre = centreOf(facet, dimension_);
    const Vector3 step = 1e-3 * pieceSize_ * normal;
    return normal * (static_cast<double>(solid_.contains(centre - step)) -
                     static_cast<double>(solid_.contains(centre + step)));
  }

  static void orient(std::vector<SurfacePatch>& patches, std::size_t first, const Vector3& normal) {
    if (normal.isZero(0)) {
      patches.resize(first);
    }
    for (std::size_t i = first; i < patches.size(); ++i) {
      patches[i].normal = normal;
    }
  }

  void divide(const Facet& whole) {
    std::vector<Facet> pieces = {whole};
    while (!pieces.empty()) {
      const Facet piece = dimension_ == 2 ? pieces.back() : longestEdgeFirst(pieces.back());
      pieces.pop_back();
      const double size = (piece[1] - piece[0]).norm();
      const Vector3 centre = centreOf(piece, dimension_);
      if (region_(centre) > tolerance_ + 2 * size / 3) {
        continue;
      }
      if (size <= pieceSize_ / 16 ||
          (size <= pieceSize_ && holds(piece[0]) && holds(piece[1]) && holds(piece[2]))) {
        keep(piece, centre);
        continue;
      }
      const std::array<Facet, 2> halves = halvesOf(piece, dimension_);
      pieces.insert(pieces.end(), halves.begin(), halves.end());
    }
  }

  void keep(const Facet& piece, const Vector3& centre) {
    const double area = areaVector(piece, dimension_).norm();
    if (area > 0 && holds(centre)) {
      patches_.push_back({centre, Vector3::Zero(), area, piece});
      return;
    }
    for (int corner = 0; corner < dimension_; ++corner) {
      if (holds(piece[corner])) {
        touches_.push_back({piece[corner], Vector3::Zero(), 0, piece});
      }
    }
  }

  const Solid& solid_;
  const Region& region_;
  double tolerance_;
  int dimension_;
  double pieceSize_;
  std::vector<SurfacePatch> patches_;
  std::vector<SurfacePatch> touches_;
};

}  // namespace

std::vector<SurfacePatch> surfaceIn(const Solid& solid, const Region& region, double tolerance,
                                    double spacing) {
  return surfaceIn(solid, solid.boundary(), region, tolerance, spacing);
}

std::vector<SurfacePatch> surfaceIn(const Solid& solid, const std::vector<Facet>& facets,
                                    const Region& region, double tolerance, double spacing) {
  return PatchFinder(solid, region, tolerance, spacing).find(facets);
}

void gradePressure(const Body& body, const Load& load, std::vector<SurfacePatch>& patches) {
  if (load.type != LoadType::Pressure || body.fields.count("Pressure") == 0 || patches.empty()) {
    return;
  }
  Points centres(patches.size());
  std::transform(patches.begin(), patches.end(), centres.begin(),
                 [](const SurfacePatch& patch) { return patch.centre; });
  const Eigen::MatrixXd pressures = sampleField(body, "Pressure", centres, 1);
  for (Eigen::Index i = 0; i < pressures.cols(); ++i) {
    patches[i].pressure = pressures(i);
  }
}

Points forcesOn(const std::vector<SurfacePatch>& patches, const Load& load) {
  double area = 0;
  for (const SurfacePatch& patch : patches) {
    area += patch.area;
  }
  if (load.type == LoadType::Pressure && area == 0) {
    throw Error("Pressure needs a face, and its Region holds none (bare points have no faces). ",
                "Move the Region onto a face, or use Type Force.");
  }
  Points forces;
  for (const SurfacePatch& patch : patches) {
    const double part = area > 0 ? patch.area / area : 1 / static_cast<double>(patches.size());
    forces.push_back(
        load.type == LoadType::Pressure
            ? Vector3(-patch.pressure.value_or(load.pressure) * patch.area * patch.normal)
            : Vector3(load.force * part));
  }
  return forces;
}

}  // namespace pm
