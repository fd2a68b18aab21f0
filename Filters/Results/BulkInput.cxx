#include "Filters/Results/BulkInput.h"

#include <vtkDataArray.h>
#include <vtkFieldData.h>

#include "Core/Model/Error.h"
#include "Core/Seeding/Ball.h"
#include "Filters/Geometry/Boundary.h"
#include "Filters/Results/ParticleArrays.h"
#include "Filters/Results/ResultOrigin.h"

namespace pm {
namespace {

// Empty if there is no such array of single numbers.
template <class Number = double>
std::vector<Number> numbersOf(vtkDataSet* particles, const std::string& name) {
  const Eigen::MatrixXd values = pointValues(particles, name, {});
  std::vector<Number> numbers(values.rows() == 1 ? values.size() : 0);
  std::transform(values.data(), values.data() + numbers.size(), numbers.begin(),
                 [](double value) { return static_cast<Number>(value); });
  return numbers;
}

std::vector<double> chosenNumbers(vtkDataSet* particles, const std::string& name,
                                  const char* property) {
  std::vector<double> numbers = numbersOf(particles, name);
  if (numbers.empty()) {
    throw Error(property, " is \"", name,
                "\", and Input has no such point array of single numbers. ",
                "Choose one that it has, such as BodyId or Radius.");
  }
  return numbers;
}

Points vectorsOf(vtkDataSet* particles, const char* name, const Orientation& orientation) {
  const Eigen::MatrixXd values = pointValues(particles, name, {});
  Points vectors(values.rows() == 3 ? values.cols() : 0);
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    vectors[i] = orientation.vectorToModel(values.col(static_cast<Eigen::Index>(i)));
    vectors[i].z() *= orientation.dimension - 2;
  }
  return vectors;
}

// The Volume of a grain of sand holds its pores, and the spheres of a clump overlap, so the solid
// of a grain is the lesser of its Volume and its sphere. All of any other particle is solid.
void readSizes(vtkDataSet* particles, bulk::Snapshot& snapshot) {
  const int dimension = snapshot.dimension;
  const std::vector<double> radii = numbersOf(particles, "Radius");
  const std::vector<double> volumes = numbersOf(particles, "Volume");
  const auto isNotPositive = [](double size) { return size <= 0; };
  if ((radii.empty() && volumes.empty()) ||
      std::any_of(radii.begin(), radii.end(), isNotPositive)) {
    throw Error(
        "Input needs a point array Radius or Volume, of single positive numbers. Connect a ",
        "solver's Particles, or add one with Calculator.");
  }
  const bool hasGrains = holdsGrains(particles, {});
  const Eigen::MatrixXd strains = pointValues(particles, hasGrains ? "Strain" : "", {});
  const Eigen::RowVectorXd depths = depthsOf(particles, dimension, 0, {});
  snapshot.depths.assign(depths.begin(), depths.end());
  snapshot.clumps = numbersOf<int>(particles, hasGrains ? "FragmentId" : "");
  for (int i = 0; i < snapshot.count(); ++i) {
    const double ball = radii.empty() ? 0 : ballVolume(radii[i], dimension);
    const double volume = volumes.empty() ? ball
                          : depths[i] > 0 ? std::max(volumes[i], 0.0) / depths[i]
                                          : 0;
    // Beside grains there may be lattices, which strain, and drops, which fill their cubes.
    const bool isGrain = hasGrains && (strains.rows() == 0 || strains.col(i).isZero(0)) &&
                         std::abs(std::pow(2 * radii[i], dimension) - volume) > 1e-6 * volume;
    snapshot.solids.push_back(isGrain ? std::min(ball, volume) : volume);
    snapshot.radii.push_back(isGrain ? radii[i] : bulk::radiusOfBall(volume, dimension));
    if (!isGrain && !snapshot.clumps.empty()) {
      snapshot.clumps[i] = -1;
    }
  }
}

void readRegionInto(bulk::Snapshot& snapshot, vtkDataSet* particles, const Orientation& orientation,
                    const Declaration& declared) {
  const Region region = readRegion({{"Region", declared}});
  if (snapshot.count() == 0) {
    return;
  }
  if (!region) {
    const double least = declared.at("Minimum");
    const double most = declared.at("Maximum");
    for (const double value :
         chosenNumbers(particles, declared.value("ArrayName", ""), "Region: ArrayName")) {
      snapshot.isInside.push_back(value >= least && value <= most);
    }
    return;
  }
  // Rounding must not put a particle on a face, or in the plane of a flat box, outside.
  const double rounding = 1e-6 * *std::max_element(snapshot.radii.begin(), snapshot.radii.end());
  snapshot.region = [=](const Vector3& place) {
    return region(orientation.pointToWorld(place)) - rounding;
  };
  for (const Vector3& place : snapshot.places) {
    snapshot.isInside.push_back(snapshot.region(place) <= 0);
  }
}

void readDirections(bulk::Snapshot& snapshot, const Orientation& orientation,
                    const BulkOptions& options) {
  const Vector3 inPlane(1, 1, orientation.dimension - 2);
  const Vector3 gravity = options.gravity.value_or(Vector3::Zero());
  const bool isTyped = !options.up.isZero(0);
  const Vector3 up = isTyped ? options.up : options.gravity ? -gravity : Vector3::UnitY().eval();
  snapshot.up = orientation.vectorToModel(up).cwiseProduct(inPlane).stableNormalized();
  if (!options.up.allFinite() || (isTyped && snapshot.up.isZero(0))) {
    throw Error("Up must be finite, and in a 2D run not normal to its plane. Give it another ",
                "direction, or (0, 0, 0) for against gravity.");
  }
  snapshot.gravity = -orientation.vectorToModel(gravity).cwiseProduct(inPlane).norm() * snapshot.up;
}

}  // namespace

std::optional<Vector3> gravityOf(vtkDataObject* particles) {
  if (vtkDataArray* array = particles->GetFieldData()->GetArray("Gravity");
      array != nullptr && array->GetNumberOfValues() == 3) {
    const Vector3 gravity(fieldValues(particles, "Gravity").data());
    return gravity.allFinite() ? std::optional(gravity) : std::nullopt;
  }
  if (const ResultOrigin* origin = originOf(particles)) {
    return origin->orientation.vectorToWorld(origin->model.gravity);
  }
  return std::nullopt;
}

bulk::Snapshot snapshotOf(vtkDataSet* particles, const Orientation& orientation,
                          const BulkOptions& options) {
  bulk::Snapshot snapshot;
  snapshot.dimension = orientation.dimension;
  snapshot.periodicity = periodicityOf(particles, orientation, {});
  readDirections(snapshot, orientation, options);
  for (const Vector3& place : pointsOf(particles, orientation)) {
    requireFinite(place, snapshot.count());
    snapshot.places.push_back(snapshot.periodicity.wrapped(place));
  }
  if (snapshot.count() > 0) {
    const Eigen::RowVectorXd masses = massesOf(particles, {});
    snapshot.masses.assign(masses.begin(), masses.end());
    readSizes(particles, snapshot);
    snapshot.bodies = numbersOf<int>(particles, "BodyId");
    snapshot.bodies.resize(snapshot.count());
    snapshot.kinds = options.mixingArray == "BodyId"
                         ? std::vector<double>(snapshot.bodies.begin(), snapshot.bodies.end())
                         : chosenNumbers(particles, options.mixingArray, "MixingArray");
    snapshot.velocities = vectorsOf(particles, "Velocity", orientation);
    snapshot.displacements = vectorsOf(particles, "Displacement", orientation);
    snapshot.ids = numbersOf<std::int64_t>(particles, "ParticleId");
  }
  readRegionInto(snapshot, particles, orientation, options.region);
  return snapshot;
}

}  // namespace pm
