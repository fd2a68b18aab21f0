#include "Core/Analysis/DeflectionCurve.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <optional>

#include <set>
#include "Core/Math/BoxTree.h"
#include "Core/Model/Error.h"

namespace pm {
namespace {

constexpr int mostIntervals = 100000;
constexpr int mostNeighbours = 100;

// Signed so that its largest component is positive.
Vector3 mainAxis(const Matrix3& spread) {
  const Vector3 axis = Eigen::SelfAdjointEigenSolver<Matrix3>(spread).eigenvectors().col(2);
  int largest = 0;
  axis.cwiseAbs().maxCoeff(&largest);
  return axis[largest] < 0 ? Vector3(-axis) : axis;
}

void setToLongAxis(const Points& points, const Eigen::VectorXd& weights, const Ranks& ranks,
                   CurveLine& line) {
  const Eigen::Map<const Eigen::Matrix3Xd> positions(reinterpret_cast<const double*>(points.data()),
                                                     3, weights.size());
  const double weight = ranks.sum(weights.sum());
  const Vector3 centre = ranks.sum(Vector3(positions * weights)) / weight;
  const Eigen::Matrix3Xd offsets = positions.colwise() - centre;
  Matrix3 spread = offsets * weights.asDiagonal() * offsets.transpose();
  ranks.add(spread.data(), spread.size());
  Vector3 axis = mainAxis(spread);
  // The stagger of a lattice, or the grain of a mesh, tilts an axis that is meant to be x, y or z.
  const double stoutness = std::sqrt(std::max(spread.trace() / axis.dot(spread * axis) - 1, 0.0));
  axis = (axis.array().abs() < 0.04 * stoutness).select(0, axis).normalized();
  const Eigen::RowVectorXd along = axis.transpose() * offsets;
  line.start = centre + ranks.least(points.empty() ? HUGE_VAL : along.minCoeff()) * axis;
  line.end = centre + ranks.largest(points.empty() ? -HUGE_VAL : along.maxCoeff()) * axis;
}

// For a body that has not moved: in its plane, if it is flat.
Vector3 acrossBody(const Box& bounds, const Vector3& along) {
  int thinnest = 0;
  bounds.sizes().reverse().minCoeff(&thinnest);
  const Vector3 across = Vector3::Unit(2 - thinnest).cross(along);
  return across.norm() > 0.1 ? mainAxis(across * across.transpose()) : along.unitOrthogonal();
}

// The displacement, and its first and second derivative along the line, as columns.
using Sample = Matrix3;

// Fits quadratics by moving least squares, so that bending is sampled exactly between particles
// and just beyond the last of them.
class Sampler {
 public:
  Sampler(const Points& positions, const Points& displacements, const Box& bounds,
          const Vector3& along)
      : positions_(positions), displacements_(displacements), tree_(positions), along_(along) {
    const Vector3 sizes = bounds.sizes();
    const auto dimension = (sizes.array() > 1e-6 * sizes.maxCoeff()).count();
    neighbours_ = dimension == 3 ? mostNeighbours : dimension == 2 ? 36 : 8;
  }

  bool isAmongPoints(const Vector3& point) const {
    const auto [distance, nearest] = tree_.nearest(point, 1).front();
    return distance <= tree_.nearest(positions_[nearest], 3).back().distance;
  }

  Sample at(const Vector3& point) const {
    const auto near = tree_.nearest(point, neighbours_);
    const double radius = 1.05 * near.back().distance;
    const auto count = static_cast<Eigen::Index>(near.size());
    Eigen::MatrixX3d offsets(count, 3);
    Eigen::MatrixX3d values(count, 3);
    for (Eigen::Index i = 0; i < count; ++i) {
      offsets.row(i) = (positions_[near[i].item] - point) / radius;
      values.row(i) = displacements_[near[i].item];
    }
    const Eigen::ArrayXd distances = offsets.rowwise().norm();
    const Eigen::MatrixXd basis = basisAt(offsets);
    const auto fit = [&](const Eigen::VectorXd& weights) -> Eigen::MatrixX3d {
      return (weights.asDiagonal() * basis)
          .colPivHouseholderQr()
          .solve(weights.asDiagonal() * values);
    };
    // Smooth weights give quiet derivatives; peaked ones pass through a particle on the line.
    const Eigen::ArrayXd smooth = 1 - distances.square();
    const Eigen::MatrixX3d terms = fit(smooth);
    Sample sample = Sample::Zero();
    sample.col(0) = fit(smooth / (distances + 1e-6)).row(0);
    for (int order = 1; order < 3 && order < alongTerms(offsets); ++order) {
      sample.col(order) = order * terms.row(order) / std::pow(radius, order);
    }
    return sample;
  }

 private:
  // How many of 1, s and s² the points can tell apart.
  static int distinctPowers(const Eigen::ArrayXd& s) {
    const double low = s.minCoeff();
    const double high = s.maxCoeff();
    return high - low < 0.02 ? 1 : ((s - low).min(high - s) < 0.02).all() ? 2 : 3;
  }
  int alongTerms(const Eigen::MatrixX3d& offsets) const { return distinctPowers(offsets * along_); }

  // 1, s and s² along the line come first. A plate or a chain lacks some terms across it.
  Eigen::MatrixXd basisAt(const Eigen::MatrixX3d& offsets) const {
    const Eigen::MatrixX3d across = offsets - offsets * along_ * along_.transpose();
    const Eigen::MatrixX3d centred = across.rowwise() - across.colwise().mean();
    Vector3 wide = mainAxis(centred.transpose() * centred);
    wide -= wide.dot(along_) * along_;
    const Eigen::ArrayXXd s = offsets * (Matrix3() << along_, wide, along_.cross(wide)).finished();
    Eigen::MatrixXd basis(offsets.rows(), 10);
    basis.col(0).setOnes();
    int terms = 1;
    for (int a = 0; a < 3; ++a) {
      const int powers = distinctPowers(s.col(a));
      for (int power = 1; power < powers; ++power) {
        basis.col(terms++) = s.col(a).pow(power);
      }
      for (int b = 0; b < a && powers > 1; ++b) {
        if (distinctPowers(s.col(b)) > 1) {
          basis.col(terms++) = s.col(a) * s.col(b);
        }
      }
    }
    return basis.leftCols(terms);
  }

  const Points& positions_;
  const Points& displacements_;
  BoxTree tree_;
  Vector3 along_;
  int neighbours_;
};

// The positions and displacements that any fit takes, from all ranks and in order of id.
std::pair<Points, Points> gatherNear(const Points& places, const Points& positions,
                                     const Points& displacements, const Piece& piece) {
  const BoxTree tree(positions);
  std::vector<double> nearness(places.size(), -HUGE_VAL);
  for (std::size_t i = 0; i < places.size() && positions.size() >= mostNeighbours; ++i) {
    nearness[i] = -tree.nearest(places[i], mostNeighbours).back().distance;
  }
  piece.ranks.maximise(nearness.data(), nearness.size());
  std::set<int> wanted;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::vector<int> near = tree.within(places[i], -1.001 * nearness[i]);
    wanted.insert(near.begin(), near.end());
  }
  struct Known {
    int id;
    Vector3 position;
    Vector3 displacement;
  };
  std::vector<Known> all;
  all.reserve(wanted.size());
  for (const int point : wanted) {
    all.push_back({piece.ids[point], positions[point], displacements[point]});
  }
  all = piece.ranks.gather(std::move(all));
  std::sort(all.begin(), all.end(), [](const Known& a, const Known& b) { return a.id < b.id; });
  std::pair<Points, Points> near;
  for (const Known& known : all) {
    near.first.push_back(known.position);
    near.second.push_back(known.displacement);
  }
  return near;
}

}  // namespace

std::vector<Array> deflectionCurve(const Points& restPositions, const Points& displacements,
                                   const Eigen::VectorXd& weights, CurveLine& line,
                                   const Interpolation& interpolation, const Piece& piece) {
  if (line.intervals < 1 || line.intervals > mostIntervals) {
    throw Error("Resolution is ", line.intervals, ". It must be from 1 to ", mostIntervals, ".");
  }
  if (!(line.start + line.end + line.direction).allFinite()) {
    throw Error("Point1, Point2 and Direction must be finite numbers.");
  }
  const Box bounds = piece.ranks.around(boundsOf(restPositions));
  if (!(bounds.diagonal().maxCoeff() > 0)) {
    throw Error("Input has under two distinct points. Connect a solver's Particles.");
  }
  if (line.start == line.end) {
    setToLongAxis(restPositions, weights, piece.ranks, line);
  }
  const double length = (line.end - line.start).norm();
  const Vector3 along = (line.end - line.start) / length;
  Points places(line.intervals + 1);
  for (int i = 0; i <= line.intervals; ++i) {
    places[i] = line.start + length * i / line.intervals * along;
  }
  const bool isWhole = !piece.ranks.areSeveral();
  const auto near = isWhole ? std::pair<Points, Points>()
                            : gatherNear(places, restPositions, displacements, piece);
  const Sampler sampler(isWhole ? restPositions : near.first, isWhole ? displacements : near.second,
                        bounds, along);

  std::vector<double> distances;
  std::vector<Sample> samples;
  Matrix3 sway = Matrix3::Zero();
  for (int i = 0; i <= line.intervals; ++i) {
    const double distance = length * i / line.intervals;
    const Vector3& place = places[i];
    const std::optional<Vector3> known = interpolation ? interpolation(place) : std::nullopt;
    if (interpolation ? known.has_value() : sampler.isAmongPoints(place)) {
      distances.push_back(distance);
      Sample& sample = samples.emplace_back(sampler.at(place));
      sample.col(0) = known.value_or(sample.col(0));
      const Vector3 across = sample.col(0) - along.dot(sample.col(0)) * along;
      sway += across * across.transpose();
    }
  }
  if (samples.empty()) {
    throw Error("The line from Point1 to Point2 misses the undeformed body. Move it inside, or ",
                "make the two points equal for the body's long axis.");
  }

  const Vector3 direction = !line.direction.isZero(0) ? line.direction.stableNormalized()
                            : sway.isZero(0)          ? acrossBody(bounds, along)
                                                      : mainAxis(sway);
  line.direction = direction;
  const auto count = static_cast<Eigen::Index>(samples.size());
  Eigen::MatrixXd positions(3, count);
  Eigen::MatrixXd moves(3, count);
  Eigen::MatrixXd across(3, count);
  for (Eigen::Index i = 0; i < count; ++i) {
    positions.col(i) = line.start + distances[i] * along;
    moves.col(i) = samples[i].col(0);
    across.col(i) = direction.transpose() * samples[i];
    // The curvature of the deformed line itself, which is w″ while the slope is small.
    const Eigen::RowVector3d lengthwise = along.transpose() * samples[i];
    const double stretch = std::max(std::hypot(1 + lengthwise[1], across(1, i)), 1e-6);
    across(2, i) =
        ((1 + lengthwise[1]) * across(2, i) - across(1, i) * lengthwise[2]) / std::pow(stretch, 3);
  }
  return {{"Distance", Eigen::RowVectorXd::Map(distances.data(), count)},
          {"Position", positions},
          {"Displacement", moves},
          {"Deflection", across.row(0)},
          {"Slope", across.row(1)},
          {"Curvature", across.row(2)}};
}

}  // namespace pm
