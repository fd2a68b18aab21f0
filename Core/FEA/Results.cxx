#include "Core/FEA/Results.h"

#include <Eigen/Eigenvalues>

#include "Core/FEA/Constraints.h"
#include "Core/FEA/ErrorEstimate.h"
#include "Core/Platform/HugePages.h"

namespace pm::fea {
namespace {

constexpr double highestSafetyFactor = 100;

Matrix3 deviatorOf(const Matrix3& stress) {
  return stress - stress.trace() / 3 * Matrix3::Identity();
}

}  // namespace

template <int D>
Results<D>::Results(const Scene& scene, const Solids<D>& solids,
                    const NodalConstraints& constraints, const Particles& nodes, bool isJudged)
    : scene_(scene),
      solids_(solids),
      nodes_(nodes),
      freeCells_(freeCellsOf(scene.mesh, constraints.holds, D)) {
  if (!isJudged) {
    return;
  }
  singularities_.emplace(scene, constraints);
  if (std::none_of(scene.seeds.begin(), scene.seeds.end(),
                   [](const Seed& seed) { return seed.type().has(materials::HasStrength); })) {
    return;
  }
  yieldStresses_ = tensileStrengths_ = compressiveStrengths_ = Eigen::ArrayXd::Zero(nodes.count());
  for (auto first = nodes.bodies.begin(), end = first; first != nodes.bodies.end(); first = end) {
    end = std::find_if(first, nodes.bodies.end(), [&](int body) { return body != *first; });
    const auto start = nodes.restPositions.begin() + (first - nodes.bodies.begin());
    const auto read = [&](const char* name, Eigen::ArrayXd& values) {
      const MaterialType& type = scene.seeds[*first].type();
      if (type.find(name) != nullptr && !type.has(materials::IsSoil)) {
        values.segment(first - nodes.bodies.begin(), end - first) =
            parameterAt(scene.model.bodies[*first], name, {start, start + (end - first)}, 0);
      }
    };
    read("YieldStress", yieldStresses_);
    read("TensileStrength", tensileStrengths_);
    read("CompressiveStrength", compressiveStrengths_);
  }
  compressiveStrengths_ =
      (compressiveStrengths_ > 0).select(compressiveStrengths_, 10 * tensileStrengths_);
}

// Each element's linear trend through its Gauss points, averaged at the nodes. At a support's
// border the held elements are left out, as they would halve the stress.
template <int D>
std::vector<ParticleState> Results<D>::atNodes(const ByCell& results,
                                               Eigen::MatrixXd& plasticStrains) const {
  const Eigen::MatrixXi& cells = scene_.mesh.cells;
  auto states = largeVector<ParticleState>(nodes_.count());
  std::vector<bool> isFree(cells.cols());
  std::vector<int> cellsAt(nodes_.count());
  std::vector<int> freeCellsAt(nodes_.count());
  for (const int node : cells.reshaped()) {
    ++cellsAt[node];
  }
  for (const int cell : freeCells_) {
    isFree[cell] = true;
    for (const int node : cells.col(cell)) {
      ++freeCellsAt[node];
    }
  }
  std::vector<double> strengths(nodes_.count());
  for (int cell = 0; cell < cells.cols(); ++cell) {
    for (int i = 0; i < cells.rows(); ++i) {
      const int node = cells(i, cell);
      const double share = isFree[cell]             ? 1.0 / freeCellsAt[node]
                           : freeCellsAt[node] == 0 ? 1.0 / cellsAt[node]
                                                    : 0;
      const typename Element<D>::Place trend = Element<D>::trendAt(i);
      for (int point = 0; point <= D; ++point) {
        const PointResult& own = results[cell][point];
        states[node].stress += share * trend[point] * own.stress;
        states[node].strain += share * trend[point] * own.strain;
        states[node].volumeRatio += share / (D + 1) * (own.volumeRatio - 1);
        states[node].elasticEnergy += i == 0 ? own.energy : 0;
        plasticStrains(node) += share * trend[point] * own.plasticStrain;
        strengths[node] = std::max(strengths[node], own.strength / own.volumeRatio);
      }
    }
  }
  // A trend overshoots at the rim of a plastic zone.
  plasticStrains = plasticStrains.cwiseMax(0);
  for (int node = 0; node < nodes_.count() && solids_.hasHistory(); ++node) {
    Matrix3& stress = states[node].stress;
    const double excess = 1 - strengths[node] / (std::sqrt(1.5) * deviatorOf(stress).norm());
    const bool isPlate =
        D == 2 && scene_.model.bodies[nodes_.bodies[node]].planeState == PlaneState::Stress;
    stress -= std::fmax(excess, 0) * (isPlate ? stress : deviatorOf(stress));
  }
  return states;
}

template <int D>
void Results<D>::judgeMesh(const ByCell& results, Frame& frame) const {
  const ErrorEstimate estimate = estimateError<D>(scene_.mesh, freeCells_, results);
  Eigen::MatrixXd errors = Eigen::MatrixXd::Zero(1, nodes_.count());
  std::vector<int> counts(nodes_.count());
  Vector3 sums = Vector3::Zero();
  for (const int cell : freeCells_) {
    const auto [volume, stress, error] = estimate.cells[cell];
    sums += volume * Vector3(1, stress * stress, error * error);
    for (const int node : scene_.mesh.cells.col(cell)) {
      errors(node) += (error - errors(node)) / ++counts[node];
    }
  }
  Eigen::MatrixXd marks(1, nodes_.count());
  std::copy(singularities_->always.begin(), singularities_->always.end(), marks.data());
  constexpr double tellingError = 0.05;
  for (const auto& [node, zone] : singularities_->ifLoaded) {
    if (errors(node) >
        tellingError * std::max(estimate.nodeStresses[node], std::sqrt(sums[1] / sums[0]))) {
      marks(0, zone).setOnes();
    }
  }
  frame.particleArrays.push_back({"EstimatedStressError", std::move(errors)});
  frame.particleArrays.push_back({"Singular", std::move(marks), true});
  frame.history.push_back(
      {"RelativeStressError", single(sums[1] > 0 ? std::sqrt(sums[2] / sums[1]) : 0)});
}

template <int D>
void Results<D>::judgeStrength(const ByCell& results, const std::vector<ParticleState>& states,
                               Frame& frame, std::vector<std::string>& warnings) const {
  const Eigen::MatrixXd& stresses = findArray(frame.particleArrays, "VonMisesStress");
  const Eigen::MatrixXd& marks = findArray(frame.particleArrays, "Singular");
  // A body that is all marked has nothing better to show.
  const Eigen::ArrayXXd counts =
      marks.minCoeff() > 0 ? marks.array().eval() : (1 - marks.array()).eval();
  frame.history.push_back({"PeakStress", single((counts * stresses.array()).maxCoeff())});
  if (yieldStresses_.size() == 0) {
    return;
  }
  std::vector<double> mobilised(nodes_.count());
  for (int cell = 0; cell < static_cast<int>(results.size()) && solids_.hasSoil(); ++cell) {
    double mean = 0;
    for (const PointResult& point : results[cell]) {
      mean += point.mobilised / (D + 1);
    }
    for (const int node : scene_.mesh.cells.col(cell)) {
      mobilised[node] = std::max(mobilised[node], mean);
    }
  }
  Eigen::MatrixXd factors(1, nodes_.count());
  double least = highestSafetyFactor;
  for (int node = 0; node < nodes_.count(); ++node) {
    double used =
        yieldStresses_[node] > 0 ? stresses(node) / yieldStresses_[node] : mobilised[node];
    if (compressiveStrengths_[node] > 0) {
      const Vector3 principal = Eigen::SelfAdjointEigenSolver<Matrix3>()
                                    .computeDirect(states[node].stress, Eigen::EigenvaluesOnly)
                                    .eigenvalues();
      used = std::max(tensileStrengths_[node] > 0 ? principal[2] / tensileStrengths_[node] : 0,
                      -principal[0] / compressiveStrengths_[node]);
    }
    factors(node) = 1 / std::max(used, 1 / highestSafetyFactor);
    least = counts(node) > 0 ? std::min(least, factors(node)) : least;
    if (counts(node) > 0 && used > 1 && compressiveStrengths_[node] > 0) {
      const std::string warning = text(
          "Body ", nodes_.bodies[node], " is stressed beyond its strength, where SafetyFactor is ",
          "below 1, but FEA Solver keeps it whole. Use DEM Solver or MPM Solver to see it break.");
      if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end()) {
        warnings.push_back(warning);
      }
    }
  }
  frame.particleArrays.push_back({"SafetyFactor", std::move(factors)});
  frame.history.push_back({"SafetyFactor", single(least)});
}

template <int D>
Frame Results<D>::describe(const Points& displacements, const Vector3& gravity, int threads,
                           std::vector<std::string>& warnings) const {
  auto results = largeVector<typename Solids<D>::Results>(scene_.bodies.size(), threads);
  parallelForEach<64>(static_cast<int>(results.size()), threads,
                      [&](int cell) { results[cell] = solids_.resultsOf(cell, displacements); });
  Eigen::MatrixXd plasticStrains = Eigen::MatrixXd::Zero(1, nodes_.count());
  std::vector<ParticleState> states = atNodes(results, plasticStrains);
  for (int node = 0; node < nodes_.count(); ++node) {
    states[node].displacement = displacements[node];
  }
  Frame frame = describeParticles(nodes_, gravity, threads, [&](int node) { return states[node]; });
  std::vector<Array>& arrays = frame.particleArrays;
  const auto isOfParticles = [](const Array& array) {
    return array.name == "Velocity" || array.name == "Radius";
  };
  arrays.erase(std::remove_if(arrays.begin(), arrays.end(), isOfParticles), arrays.end());
  if (solids_.hasHistory()) {
    arrays.push_back({"PlasticStrain", std::move(plasticStrains)});
  }
  if (singularities_) {
    judgeMesh(results, frame);
    judgeStrength(results, states, frame, warnings);
  }
  frame.cells = scene_.mesh.cells;
  return frame;
}

template class Results<2>;
template class Results<3>;

}  // namespace pm::fea
