#include "Core/Seeding/Trimming.h"

#include <algorithm>

#include "Core/Platform/Threads.h"
#include "Core/Seeding/FacetCuts.h"

namespace pm {
namespace {

// A convex part of a facet, with its corners in the facet's order. In 2D it has two.
using Polygon = Points;

Vector3 meanOf(const Polygon& polygon) {
  Vector3 sum = Vector3::Zero();
  for (const Vector3& corner : polygon) {
    sum += corner - polygon[0];
  }
  return polygon[0] + sum / static_cast<double>(polygon.size());
}

double widthOf(const Polygon& polygon) {
  const double length = boundsOf(polygon).diagonal().norm();
  double area = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    area += areaVector({polygon[0], polygon[i - 1], polygon[i]}, 3).norm();
  }
  return polygon.size() == 2 ? length : area / length;
}

// Cuts facets wherever others meet them, so that each part is wholly on the boundary or off it.
class FacetTrimmer {
 public:
  FacetTrimmer(const Interior& interior, const std::vector<Facet>& facets, int dimension,
               double tolerance)
      : interior_(interior),
        facets_(facets),
        tree_(facets),
        dimension_(dimension),
        tolerance_(tolerance) {}

  std::vector<Polygon> boundaryOn(int index) const {
    const Facet& facet = facets_[index];
    const Vector3 normal = areaVector(facet, dimension_).normalized();
    std::vector<Polygon> parts = {Polygon(facet.begin(), facet.begin() + dimension_)};
    std::vector<int> flush;
    for (const int other : tree_.overlapping(widened(boundsOf(facet), tolerance_))) {
      const Facet& cutter = facets_[other];
      if (other == index) {
        continue;
      }
      if (areCoplanar(facet, cutter, dimension_, tolerance_)) {
        flush.push_back(other);
        for (int corner = 0; corner < dimension_; ++corner) {
          split(parts, normal, {cutter[corner], cutter[(corner + 1) % 3]});
        }
      } else if (const auto trace = traceOf(cutter, facet, dimension_, tolerance_)) {
        split(parts, normal, *trace);
      }
    }
    const auto isHidden = [&](const Polygon& part) {
      const Vector3 centre = meanOf(part);
      // Of flush facets the first stands for all, and the probes must clear them all.
      const auto cover = std::find_if(flush.begin(), flush.end(), [&](int other) {
        return liesOver(facets_[other], centre, dimension_, 0);
      });
      const Vector3 step =
          normal *
          (cover != flush.end() ? 2 * tolerance_ : std::min(tolerance_, 0.01 * widthOf(part)));
      return (cover != flush.end() && *cover < index) ||
             interior_.contains(centre - step) == interior_.contains(centre + step);
    };
    parts.erase(std::remove_if(parts.begin(), parts.end(), isHidden), parts.end());
    return parts;
  }

 private:
  // Splits the parts that a segment of their plane enters, or in 2D that hold its first end.
  void split(std::vector<Polygon>& parts, const Vector3& normal,
             const std::array<Vector3, 2>& cut) const {
    const double length = (cut[1] - cut[0]).norm();
    if (dimension_ == 3 && length <= tolerance_) {
      return;
    }
    const Vector3 along = dimension_ == 2 ? Vector3::UnitZ() : (cut[1] - cut[0]).normalized();
    const Vector3 across = normal.cross(along);
    const auto sideOf = [&](const Vector3& corner) {
      const double height = across.dot(corner - cut[0]);
      return std::abs(height) > tolerance_ ? height : 0;
    };
    for (std::size_t index = 0, count = parts.size(); index < count; ++index) {
      const Polygon& part = parts[index];
      if (std::all_of(part.begin(), part.end(), [&](auto& at) { return sideOf(at) >= 0; }) ||
          std::all_of(part.begin(), part.end(), [&](auto& at) { return sideOf(at) <= 0; })) {
        continue;
      }
      std::array<Polygon, 2> halves;
      Eigen::AlignedBox1d chord;
      const auto share = [&](const Vector3& point) {
        halves[0].push_back(point);
        halves[1].push_back(point);
        chord.extend(Eigen::Matrix<double, 1, 1>(along.dot(point - cut[0])));
      };
      for (std::size_t i = 0; i < part.size(); ++i) {
        const Vector3& next = part[(i + 1) % part.size()];
        const double side = sideOf(part[i]);
        if (side == 0) {
          share(part[i]);
        } else {
          halves[side > 0 ? 1 : 0].push_back(part[i]);
        }
        if (side * sideOf(next) < 0 && (dimension_ == 3 || i == 0)) {
          share(part[i] + side / (side - sideOf(next)) * (next - part[i]));
        }
      }
      if (dimension_ == 2 ||
          std::min(chord.max()[0], length) - std::max(chord.min()[0], 0.0) > tolerance_) {
        parts[index] = std::move(halves[0]);
        parts.push_back(std::move(halves[1]));
      }
    }
  }

  const Interior& interior_;
  const std::vector<Facet>& facets_;
  BoxTree tree_;
  int dimension_;
  double tolerance_;
};

// Makes polygons meet corner to corner, as the mesher needs to follow their edges.
class Stitcher {
 public:
  Stitcher(Points corners, double tolerance)
      : corners_(std::move(corners)),
        tree_(corners_),
        merged_(corners_.size(), -1),
        tolerance_(tolerance) {
    for (int corner = 0; corner < static_cast<int>(corners_.size()); ++corner) {
      if (merged_[corner] < 0) {
        for (const int near : tree_.within(corners_[corner], tolerance_)) {
          merged_[near] = merged_[near] < 0 ? corner : merged_[near];
        }
      }
    }
  }

  std::vector<Facet> facetsOf(const Polygon& polygon) const {
    std::vector<int> ring;
    for (const Vector3& corner : polygon) {
      const int number = merged_[tree_.within(corner, 0).front()];
      if (std::find(ring.begin(), ring.end(), number) == ring.end()) {
        ring.push_back(number);
      }
    }
    if (polygon.size() == 2 && ring.size() == 2) {
      return {segment(corners_[ring[0]], corners_[ring[1]])};
    }
    if (ring.size() < 3) {
      return {};
    }
    Polygon rim;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      addEdge(segment(corners_[ring[i]], corners_[ring[(i + 1) % ring.size()]]), ring, rim);
    }
    if (rim.size() == 3) {
      return {{rim[0], rim[1], rim[2]}};
    }
    std::vector<Facet> fan(rim.size());
    for (std::size_t i = 0; i < rim.size(); ++i) {
      fan[i] = {rim[i], rim[(i + 1) % rim.size()], meanOf(polygon)};
    }
    return fan;
  }

 private:
  // Adds its start, and the corners of other polygons that lie on it.
  void addEdge(const Facet& edge, const std::vector<int>& ring, Polygon& rim) const {
    const auto first = static_cast<std::ptrdiff_t>(rim.size());
    rim.push_back(edge[0]);
    for (const int near : tree_.overlapping(widened(boundsOf(edge), tolerance_))) {
      const Vector3& corner = corners_[near];
      if (merged_[near] == near && (nearestOn(edge, corner) - corner).norm() <= tolerance_ &&
          std::find(ring.begin(), ring.end(), near) == ring.end()) {
        rim.push_back(corner);
      }
    }
    std::sort(rim.begin() + first, rim.end(), [&](const Vector3& a, const Vector3& b) {
      return (a - edge[0]).squaredNorm() < (b - edge[0]).squaredNorm();
    });
  }

  Points corners_;
  BoxTree tree_;
  std::vector<int> merged_;
  double tolerance_;
};

Points distinctCornersOf(const std::vector<std::vector<Polygon>>& parts) {
  Points corners;
  for (const std::vector<Polygon>& polygons : parts) {
    for (const Polygon& polygon : polygons) {
      corners.insert(corners.end(), polygon.begin(), polygon.end());
    }
  }
  std::sort(corners.begin(), corners.end(), [](const Vector3& a, const Vector3& b) {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
  });
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  return corners;
}

}  // namespace

double touchingDepth(double rounding, const Box& bounds) {
  return std::max(4 * rounding, 1e-4 * bounds.diagonal().norm());
}

void trim(Shape& shape, InteriorPointer interior, const Box& bounds, int dimension, int threads) {
  std::vector<Facet> facets = interior->facets();
  const double tolerance =
      std::max(2 * shape.rounding, 1e-6 * boundsOfFacets(facets).diagonal().norm());
  const auto isOfNoUse = [&](const Facet& facet) {
    return !widened(bounds, tolerance).intersects(boundsOf(facet)) ||
           areaVector(facet, dimension).isZero(0);
  };
  facets.erase(std::remove_if(facets.begin(), facets.end(), isOfNoUse), facets.end());

  const FacetTrimmer trimmer(*interior, facets, dimension, tolerance);
  std::vector<std::vector<Polygon>> parts(facets.size());
  parallelFor(static_cast<int>(facets.size()), threads,
              [&](int facet) { parts[facet] = trimmer.boundaryOn(facet); });

  shape.boundary.clear();
  shape.uncutFacets.clear();
  shape.interior = std::move(interior);
  shape.mesh = {};
  const Stitcher stitcher(distinctCornersOf(parts), 2 * tolerance);
  for (std::size_t facet = 0; facet < facets.size(); ++facet) {
    for (const Polygon& polygon : parts[facet]) {
      const std::vector<Facet> more = stitcher.facetsOf(polygon);
      shape.boundary.insert(shape.boundary.end(), more.begin(), more.end());
    }
    shape.uncutFacets.resize(shape.boundary.size(), facets[facet]);
  }
}

}  // namespace pm
