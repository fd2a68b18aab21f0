#include "Core/Analysis/BeamTheory.h"

#include <Eigen/SparseCholesky>
#include <map>

#include "Core/Analysis/BeamSections.h"
#include "Core/Model/Error.h"
#include "Core/Seeding/SurfacePatches.h"

namespace pm {
namespace {

constexpr int slices = BeamSections::sliceCount;

// Each node has a deflection, and a rotation times the length of a slice.
constexpr int unknowns = 2 * (slices + 1);

class Beam {
 public:
  Beam(const Model& model, const BeamQuery& query)
      : query_(query),
        seeds_(seedsOf(model)),
        sections_(seeds_, query.along, query.across, model.dimension) {
    for (const BeamSections::Grain& grain : sections_.grains) {
      push(grain.place, (query.timeIsLoadFactor ? query.time : 1) * grain.mass * model.gravity);
    }
    for (const Load& load : model.loads) {
      apply(load, query.timeIsLoadFactor ? load.staticFactor(query.time)
                                         : load.schedule.factor(query.time));
    }
    for (const Support& support : model.supports) {
      hold(support);
    }
    const auto fixedNodes = std::count_if(held_.begin(), held_.end(),
                                          [](const auto& entry) { return entry.first % 2 == 0; });
    if (fixedNodes == 0 || held_.size() < 2) {
      throw Error(
          "As a beam it is free to move. Clamp it, hold it at two places, or turn BeamTheory off.");
    }
  }

  Eigen::MatrixXd deflections(bool withShear) const {
    const Eigen::VectorXd solution = solve(withShear);
    Eigen::MatrixXd result(1, query_.places.size());
    for (Eigen::Index i = 0; i < result.cols(); ++i) {
      const auto [slice, t] = sliceAt(query_.places[i]);
      const double bulge = t * (1 - t);
      const Eigen::Vector4d hermite(1 - t + bulge * (1 - 2 * t), bulge * (1 - t),
                                    t - bulge * (1 - 2 * t), -bulge * t);
      result(i) = hermite.dot(solution.segment<4>(2 * slice));
    }
    return result;
  }

 private:
  std::pair<Eigen::Index, double> sliceAt(const Vector3& place) const {
    const double station = sections_.stationOf(place);
    const int slice = std::min(static_cast<int>(station), slices - 1);
    return {slice, station - slice};
  }

  // A force along the beam bends it too, where it is off the neutral axis.
  void push(const Vector3& place, const Vector3& force) {
    const auto [slice, t] = sliceAt(place);
    const double arm = place.dot(query_.across) - sections_.slices[slice].neutralAxis;
    const Eigen::Vector2d load(force.dot(query_.across),
                               -arm * force.dot(query_.along) / sections_.sliceLength());
    loads_.segment<2>(2 * slice) += (1 - t) * load;
    loads_.segment<2>(2 * slice + 2) += t * load;
  }

  std::vector<SurfacePatch> patchesIn(const std::vector<Target>& targets,
                                      const Load& load = {}) const {
    std::vector<SurfacePatch> patches;
    for (const Target& target : targets) {
      const Seed& seed = seeds_[target.body];
      std::vector<SurfacePatch> own = surfaceIn(
          *seed.solid, target.region, seed.body.shape.rounding, 4 * sections_.sliceLength());
      gradePressure(seed.body, load, own);
      for (SurfacePatch& patch : own) {
        patch.area *= seed.depth;
        patches.push_back(patch);
      }
    }
    return patches;
  }

  std::vector<BeamSections::Grain> grainsIn(const std::vector<Target>& targets) const {
    std::vector<BeamSections::Grain> grains;
    for (const Target& target : targets) {
      std::copy_if(sections_.grains.begin(), sections_.grains.end(), std::back_inserter(grains),
                   [&](const auto& grain) {
                     return grain.body == target.body && target.region(grain.place) <= 0;
                   });
    }
    return grains;
  }

  void apply(const Load& load, double factor) {
    const auto patches =
        load.actsOnSurface() ? patchesIn(load.targets, load) : std::vector<SurfacePatch>();
    const Points forces = forcesOn(patches, load);
    for (std::size_t i = 0; i < patches.size(); ++i) {
      push(patches[i].centre, factor * forces[i]);
    }
    if (patches.empty()) {
      const auto grains = grainsIn(load.targets);
      for (const BeamSections::Grain& grain : grains) {
        push(grain.place, factor * (load.actsOnSurface()
                                        ? Vector3(load.force / static_cast<double>(grains.size()))
                                        : Vector3(grain.mass * load.accelerationAt(grain.place))));
      }
    }
  }

  // A support clamps a section if it holds much of the depth lengthwise. One that is short beside
  // the depth stands for a single place.
  void hold(const Support& support) {
    Points places;
    for (const SurfacePatch& patch : patchesIn(support.targets)) {
      places.push_back(patch.centre);
    }
    for (const BeamSections::Grain& grain : grainsIn(support.targets)) {
      places.push_back(grain.place);
    }
    Eigen::AlignedBox2d extent;
    for (const Vector3& place : places) {
      extent.extend(Eigen::Vector2d(sections_.stationOf(place), place.dot(query_.across)));
    }
    if (places.empty()) {
      return;
    }
    const Vector3 fixed = Eigen::Array<bool, 3, 1>::Map(support.fixedAxes.data()).cast<double>();
    const double depth =
        sections_.slices[std::min(static_cast<int>(extent.center().x()), slices - 1)].depth;
    const bool clamps = fixed.dot(query_.along.cwiseAbs2()) > 0.5 && extent.sizes().y() > depth / 4;
    const bool isPin = !clamps && extent.sizes().x() * sections_.sliceLength() < depth / 2;
    for (const Vector3& place : places) {
      const auto node =
          static_cast<int>(std::lround(isPin ? extent.center().x() : sections_.stationOf(place)));
      if (fixed.dot(query_.across.cwiseAbs2()) > 0.5) {
        held_[2 * node] = support.displacementAt(query_.time).dot(query_.across);
      }
      if (clamps) {
        held_[2 * node + 1] = 0;
      }
    }
  }

  Eigen::VectorXd solve(bool withShear) const {
    const double length = sections_.sliceLength();
    Eigen::VectorXd loads = loads_;
    std::vector<Eigen::Triplet<double>> entries;
    for (int index = 0; index < slices; ++index) {
      const BeamSections::Slice& slice = sections_.slices[index];
      const double phi = withShear ? 12 * slice.bending / (slice.shear * length * length) : 0;
      Eigen::Matrix4d stiffness{
          {12, 6, -12, 6}, {6, 4 + phi, -6, 2 - phi}, {-12, -6, 12, -6}, {6, 2 - phi, -6, 4 + phi}};
      stiffness *= slice.bending / ((1 + phi) * length * length * length);
      for (int row = 2 * index; row < 2 * index + 4; ++row) {
        for (int column = 2 * index; column < 2 * index + 4 && held_.count(row) == 0; ++column) {
          const double value = stiffness(row - 2 * index, column - 2 * index);
          if (held_.count(column) != 0) {
            loads[row] -= value * held_.at(column);
          } else {
            entries.emplace_back(row, column, value);
          }
        }
      }
    }
    for (const auto& [row, value] : held_) {
      entries.emplace_back(row, row, 1);
      loads[row] = value;
    }
    Eigen::SparseMatrix<double> matrix(unknowns, unknowns);
    matrix.setFromTriplets(entries.begin(), entries.end());
    Eigen::VectorXd solution =
        Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(matrix).solve(loads);
    if (!solution.allFinite()) {
      throw Error("Its sections are too uneven for beam theory. Turn BeamTheory off.");
    }
    return solution;
  }

  const BeamQuery& query_;
  std::vector<Seed> seeds_;
  BeamSections sections_;
  Eigen::VectorXd loads_ = Eigen::VectorXd::Zero(unknowns);
  std::map<int, double> held_;
};

}  // namespace

std::vector<Array> beamTheory(const Model& model, const BeamQuery& query) {
  const bool leavesPlane =
      model.dimension == 2 && std::abs(query.along.z()) + std::abs(query.across.z()) > 1e-6;
  if (std::abs(query.along.dot(query.across)) > 1e-6 || leavesPlane) {
    throw Error(
        "Direction must be across the line, and in the plane of a 2D body. Set it so, or to (0, 0, "
        "0).");
  }
  const Beam beam(model, query);
  return {{"EulerBernoulli", beam.deflections(false)}, {"Timoshenko", beam.deflections(true)}};
}

}  // namespace pm
