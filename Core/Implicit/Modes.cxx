// With K = L·Lᵀ, the modes are eigenvectors of L⁻¹·A·L⁻ᵀ, where A is the mass, or the stiffness
// that the loads take away.
#include <Eigen/Eigenvalues>
#include <set>

#include "Core/Implicit/Analysis.h"
#include "Core/Implicit/Lanczos.h"
#include "Core/Model/Error.h"

namespace pm::statics {
namespace {

// Of the size of the bodies: the largest displacement that a mode is shown with.
constexpr double shownAmplitude = 0.05;

template <int D>
struct FixedTangent final : Term<D> {
  Eigen::VectorXd forcesAt(const Eigen::VectorXd& displacements, int threads) const override {
    return tangent.times(displacements, threads);
  }
  BlockMatrix<D, D> tangentAt(const Eigen::VectorXd& /*displacements*/,
                              int /*threads*/) const override {
    return tangent;
  }

  BlockMatrix<D, D> tangent;
};

template <int D>
class Modes final : public Analysis {
 public:
  Modes(Problem<D>& problem, ModeKind kind, int count, int threads)
      : problem_(problem), model_(problem.model), assembly_(problem.assembly), kind_(kind) {
    constexpr double mostOperations = 2e13;
    if (assembly_.free().isZero(0)) {
      throw Error("The supports hold all of the model, so it has no modes. Make the Region of ",
                  "Particle Support smaller.");
    }
    if (kind == ModeKind::Buckling) {
      problem.requireSupport();
    }
    factors = problem.factorsWithin(mostOperations);
    if (!factors) {
      throw Error("The modes of ", problem.structure->nodes().count(),
                  " nodes need more memory or ",
                  "time than there is. Raise ElementSize, or for DEM Solver Spacing.");
    }
    assembly_.add(added_);
    kind == ModeKind::Vibration ? findVibration(count, threads) : findBuckling(count, threads);
    factors = std::make_shared<Cholesky>();
    added_ = {};
  }

 private:
  using Operator = std::function<Eigen::VectorXd(const Eigen::VectorXd&)>;

  // With the factors at hand.
  Eigenpairs largestOf(const Operator& times, int count) const {
    const int blockSize = std::clamp(3 * static_cast<int>(model_.bodies.size()), 4, 12);
    const Eigen::VectorXd& free = assembly_.free();
    // Two more, so that a repeated value is there whole.
    Eigenpairs pairs = largestEigenpairs(
        [&](const Eigen::MatrixXd& block) {
          Eigen::MatrixXd motions = factors->backward(block);
          for (auto motion : motions.colwise()) {
            motion = free.cwiseProduct(times(free.cwiseProduct(motion)));
          }
          return factors->forward(motions);
        },
        free.size(), count + 2, blockSize);
    pairs.vectors = free.asDiagonal() * factors->backward(std::move(pairs.vectors));
    alignRepeated(pairs);
    return pairs;
  }

  // Any mix of modes with one value is a mode too. Those that move most purely along the axes come
  // out alike on any mesh or lattice.
  static void alignRepeated(Eigenpairs& pairs) {
    constexpr double sameValue = 2e-3;
    const Eigen::VectorXd weights =
        Vector3(1, 2, 3).head<D>().replicate(pairs.vectors.rows() / D, 1);
    for (Eigen::Index first = 0, end = 0; first < pairs.values.size(); first = end) {
      while (end < pairs.values.size() &&
             pairs.values[end] > (1 - sameValue) * pairs.values[first]) {
        ++end;
      }
      auto some = pairs.vectors.middleCols(first, end - first);
      const Eigen::MatrixXd spread = some.transpose() * (weights.asDiagonal() * some).eval();
      some = (some * Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(spread).eigenvectors()).eval();
    }
  }

  bool factor(int threads) {
    const Eigen::VectorXd& rest = problem_.displacements;
    return Stiffness<D>(assembly_, rest, rest, threads).prepare(0, factors);
  }

  // Orthonormal by the masses.
  Eigen::MatrixXd rigidModes(int count, int threads) const {
    Eigen::MatrixXd modes(assembly_.free().size(), 0);
    for (const auto& part : assembly_.looseParts()) {
      for (const auto& own : part.motions.colwise()) {
        Eigen::VectorXd mode = 0 * assembly_.free();
        mode(part.rows) = own.cwiseProduct(assembly_.free()(part.rows));
        mode -= modes * (modes.transpose() * timesMasses(masses_, mode, threads));
        if (const double mass = mode.dot(timesMasses(masses_, mode, threads)); mass > 0) {
          modes.conservativeResize(Eigen::NoChange, modes.cols() + 1);
          modes.rightCols(1) = mode / std::sqrt(mass);
        }
      }
      if (modes.cols() >= count) {
        break;
      }
    }
    return modes;
  }

  void findVibration(int count, int threads) {
    if (!model_.loads.empty()) {
      warnings.emplace_back(
          "Modes are those of the unloaded body, so the loads have no effect on them.");
    }
    masses_ = assembly_.masses();
    shapes_ = rigidModes(count, threads);
    values_.setZero(shapes_.cols());
    if (shapes_.cols() >= count) {
      return;
    }
    const Eigen::MatrixXd rigid = shapes_;
    Eigen::MatrixXd rigidForces = rigid;
    for (auto column : rigidForces.colwise()) {
      column = timesMasses(masses_, column, threads);
    }
    // A little of the mass makes the stiffness of a free body definite.
    double shift = 0;
    if (rigid.cols() > 0 || !factor(threads)) {
      const BlockMatrix<D, D>& stiffness = assembly_.tangentAt(problem_.displacements, threads);
      Eigen::Vector2d traces = Eigen::Vector2d::Zero();
      for (int row = 0; row < stiffness.rowCount(); ++row) {
        traces += Eigen::Vector2d(stiffness.blocks[stiffness.entryAt(row, row)].trace(),
                                  D * masses_.blocks[masses_.entryAt(row, row)](0));
      }
      shift = 1e-10 * traces[0] / traces[1];
      added_.tangent = {masses_.columnCount, masses_.starts, masses_.columns, {}};
      for (const auto& mass : masses_.blocks) {
        added_.tangent.blocks.emplace_back(shift * mass(0) * BlockMatrix<D, D>::Block::Identity());
      }
      if (!factor(threads)) {
        throw Error("The model has parts without stiffness, and so no modes. Join or remove them.");
      }
    }
    const Eigenpairs pairs = largestOf(
        [&](const Eigen::VectorXd& motion) -> Eigen::VectorXd {
          return timesMasses(masses_, motion, threads) -
                 rigidForces * (rigidForces.transpose() * motion);
        },
        count - static_cast<int>(rigid.cols()));
    shapes_.conservativeResize(Eigen::NoChange, rigid.cols() + pairs.values.size());
    shapes_.rightCols(pairs.values.size()) = pairs.vectors;
    values_.conservativeResize(shapes_.cols());
    values_.tail(pairs.values.size()) =
        (pairs.values.array().inverse() - shift).max(0).sqrt() / (2 * M_PI);
  }

  // The weight stays as it is while the loads grow, unless it is the only load.
  void findBuckling(int count, int threads) {
    const Eigen::VectorXd& rest = problem_.displacements;
    const Eigen::VectorXd& free = assembly_.free();
    const Eigen::VectorXd goal = problem_.goalAt(1);
    Loading loading = problem_.loadingAt(1);
    const bool hasLoads = !model_.loads.empty() || !goal.isZero(0);
    if (!hasLoads && model_.gravity.isZero(0)) {
      throw Error("Buckling needs a load. Add a Particle Load, or give a support a Displacement.");
    }
    loading.gravity = hasLoads ? 0 : 1;
    Stiffness<D> stiffness(assembly_, rest, goal, threads);
    if (!stiffness.prepare(0, factors)) {
      throw Error("The model has parts without stiffness. Join or remove them.");
    }
    const auto stiffeningUnder = [&](const Eigen::VectorXd& forces, const Eigen::VectorXd& held) {
      return assembly_.stressStiffnessAt(
          free.cwiseProduct(factors->solve(free.cwiseProduct(forces))) + held, threads);
    };
    const BlockMatrix<D, D> ofLoads =
        stiffeningUnder(problem_.loadsAt(loading, rest) - stiffness.heldForces(), goal);
    if (hasLoads && !model_.gravity.isZero(0)) {
      added_.tangent = stiffeningUnder(
          problem_.loadsAt({std::vector<double>(model_.loads.size()), 1}, rest), rest);
      if (!factor(threads)) {
        throw Error("The model buckles under its own weight. Remove the loads to find at what ",
                    "share of it, or set Gravity to 0.");
      }
    }
    const FollowerLoads::Stiffness ofPressure =
        problem_.followers.stiffnessAt(rest, loading.factors);
    Eigenpairs pairs = largestOf(
        [&](const Eigen::VectorXd& motion) -> Eigen::VectorXd {
          const Eigen::VectorXd forces = -ofLoads.times(motion, threads);
          return ofPressure ? Eigen::VectorXd(forces - ofPressure(motion, true)) : forces;
        },
        count);
    if (pairs.values.size() == 0) {
      throw Error("The model does not buckle under any multiple of its loads, since they compress ",
                  "next to nothing. Check their direction.");
    }
    shapes_ = std::move(pairs.vectors);
    values_ = pairs.values.cwiseInverse();
  }

  Progress iterate(const Clock& /*clock*/, double end) override {
    if (std::lround(end) > values_.size()) {
      throw Error("The model has only ", values_.size(),
                  " modes that can be found. Lower NumberOfModes.");
    }
    return {end};
  }

  // Along each axis.
  Vector3 effectiveMassOf(const Eigen::VectorXd& mode, int threads) const {
    const Eigen::VectorXd forces = timesMasses(masses_, mode, threads);
    Vector3 mass = Vector3::Zero();
    if (!mode.isZero(0)) {
      mass.head<D>() =
          forces.reshaped(D, Eigen::AutoSize).rowwise().sum().cwiseAbs2() / forces.dot(mode);
    }
    return mass;
  }

  // A lattice is linear only at a small amplitude, so it is described at one, and then magnified.
  Frame describe(const Clock& clock) override {
    constexpr double magnification = 1e5;
    const Eigen::Index number = std::lround(clock.time) - 1;
    Eigen::VectorXd mode = 0 * problem_.displacements;
    if (number >= 0) {
      mode = shapes_.col(number);
      Eigen::Index largest = 0;
      mode.cwiseAbs().maxCoeff(&largest);
      mode *= std::copysign(shownAmplitude, mode[largest]) *
              boundsOfBodies(model_).diagonal().norm() /
              mode.reshaped(D, Eigen::AutoSize).colwise().norm().maxCoeff();
    }
    Frame frame = problem_.structure->describe(
        assembly_.displacementsOfNodes(mode / magnification), Vector3::Zero(),
        std::vector<double>(model_.loads.size()), clock.threads);
    frame.positions += (magnification - 1) * findArray(frame.particleArrays, "Displacement");
    const std::set<std::string> linear = {"Displacement", "Stress",     "VonMisesStress",
                                          "Strain",       "BondStrain", "BondForce"};
    const std::set<std::string> steady = {"Mass", "Volume", "Radius"};
    for (std::vector<Array>* arrays : {&frame.particleArrays, &frame.bondArrays}) {
      std::vector<Array> kept;
      for (Array& array : *arrays) {
        if (linear.count(array.name) + steady.count(array.name) > 0) {
          array.values *= linear.count(array.name) > 0 ? magnification : 1;
          kept.push_back(std::move(array));
        }
      }
      *arrays = std::move(kept);
    }
    frame.facts = {{kind_ == ModeKind::Vibration ? "Frequency" : "LoadFactor",
                    single(number >= 0 ? values_[number] : 0)}};
    frame.history = {frame.facts.front(), {"Mass", findArray(frame.history, "Mass")}};
    if (kind_ == ModeKind::Vibration) {
      frame.history.push_back({"EffectiveMass", effectiveMassOf(mode, clock.threads)});
    }
    return frame;
  }

  Problem<D>& problem_;
  const Model& model_;
  Assembly<D>& assembly_;
  ModeKind kind_;
  FixedTangent<D> added_;
  BlockMatrix<1, 1> masses_;
  Eigen::VectorXd values_;  // Frequencies or load factors.
  Eigen::MatrixXd shapes_;
};

}  // namespace

template <int D>
std::unique_ptr<Analysis> eigenmodes(Problem<D>& problem, ModeKind kind, int count, int threads) {
  return std::make_unique<Modes<D>>(problem, kind, count, threads);
}

template std::unique_ptr<Analysis> eigenmodes(Problem<2>&, ModeKind, int, int);
template std::unique_ptr<Analysis> eigenmodes(Problem<3>&, ModeKind, int, int);

}  // namespace pm::statics
