#include "Core/FEA/Solver.h"

#include <algorithm>

#include "Core/FEA/Constraints.h"
#include "Core/FEA/Elements/Element.h"
#include "Core/FEA/LinearTrial.h"
#include "Core/FEA/Refinement.h"
#include "Core/Implicit/Equilibrium.h"
#include "Core/Materials/StVenantKirchhoff.h"
#include "Core/Platform/HugePages.h"

namespace pm::fea {
namespace {

// Ten load steps with large deflection then take about a minute on one core.
constexpr double affordableNodes = 70000;
constexpr int mostRounds = 4;

template <int D>
class MeshStructure final : public statics::Structure {
 public:
  MeshStructure(std::shared_ptr<const Scene> scene, bool isLinear)
      : owner_(std::move(scene)),
        scene_(*owner_),
        constraints_(
            constraintsOf(scene_, !isLinear && scene_.model.seedingRules == SeedingRules::Current)),
        isLinear_(isLinear) {
    warnings = scene_.warnings;
    nodes_.restPositions = scene_.mesh.nodes;
    nodes_.bodies = scene_.nodeBodies;
    for (std::vector<double>* values :
         {&nodes_.masses, &nodes_.volumes, &nodes_.radii, &weighedMasses_}) {
      values->resize(nodes_.count());
    }
    for (int cell = 0; cell < elementCount(); ++cell) {
      addMassOf(cell);
    }
  }

 private:
  static constexpr int nodeCount = Element<D>::nodeCount;
  using Law = materials::StVenantKirchhoff<D>;

  const Particles& nodes() const override { return nodes_; }
  const NodalConstraints& constraints() const override { return constraints_; }
  const std::vector<double>& weighedMasses() const override { return weighedMasses_; }
  bool isLinear() const override { return isLinear_; }
  int elementCount() const override { return static_cast<int>(scene_.bodies.size()); }

  // Gravity needs the shape functions' shares, of which some are negative; output gets even ones.
  void addMassOf(int cell) {
    const Element<D> element(scene_.mesh, cell);
    for (int point = 0; point <= D; ++point) {
      const double volume =
          scene_.depthOf(cell) * element.at(Element<D>::gaussPoint(point)).volume / (D + 1);
      const double mass = scene_.densities[cell] * volume;
      const auto shape = Element<D>::shapeAt(Element<D>::gaussPoint(point));
      for (int i = 0; i < nodeCount; ++i) {
        nodes_.volumes[element.node(i)] += volume / nodeCount;
        nodes_.masses[element.node(i)] += mass / nodeCount;
        weighedMasses_[element.node(i)] += mass * shape[i];
      }
    }
  }

  std::vector<std::array<int, 2>> parents() const override {
    std::vector<std::array<int, 2>> parents(nodes_.count());
    for (const auto& cell : scene_.mesh.cells.colwise()) {
      for (int i = 0; i < nodeCount; ++i) {
        const auto [a, b] = i <= D ? std::array{i, i} : edgeCorners[i - D - 1];
        parents[cell[i]] = {cell[a], cell[b]};
      }
    }
    return parents;
  }

  void listNodes(int cell, std::vector<int>& list) const override {
    list.assign(scene_.mesh.cells.col(cell).begin(), scene_.mesh.cells.col(cell).end());
  }

  // Calls visit(Gauss point, the shape functions' gradients, its volume, its material).
  template <class Visit>
  void forEachPoint(int cell, const Points& displacements, const Visit& visit) const {
    const Element<D> element(scene_.mesh, cell);
    const auto moved = element.relative(displacements);
    for (int point = 0; point <= D; ++point) {
      const auto local = element.at(Element<D>::gaussPoint(point));
      visit(point, local.gradients, scene_.depthOf(cell) * local.volume / (D + 1),
            Law(scene_.moduli[cell], moved.lazyProduct(local.gradients.transpose()), isLinear_));
    }
  }

  void respond(int cell, const Points& displacements, statics::Response& response) const override {
    forEachPoint(cell, displacements,
                 [&](int, const auto& gradients, double volume, const Law& law) {
                   response.energy += volume * law.energy();
                   law.addForces(gradients, volume, response.gradient, response.tangent);
                 });
  }

  // Each element's linear trend through its Gauss points, averaged at the nodes. At a support's
  // border the held elements are left out, as they would halve the stress.
  Frame describe(const Points& displacements, const Vector3& gravity,
                 const std::vector<double>& /*loadFactors*/, int threads) const override {
    auto states = largeVector<ParticleState>(nodes_.count(), threads);
    std::vector<bool> isFree(elementCount());
    std::vector<int> cellsAt(nodes_.count());
    std::vector<int> freeCellsAt(nodes_.count());
    for (const int node : scene_.mesh.cells.reshaped()) {
      ++cellsAt[node];
    }
    for (const int cell : freeCellsOf(scene_.mesh, constraints_.holds, D)) {
      isFree[cell] = true;
      for (const int node : scene_.mesh.cells.col(cell)) {
        ++freeCellsAt[node];
      }
    }
    // Threads find a batch of elements' values, which are then added in order.
    constexpr int batchSize = 2048;
    std::vector<std::array<typename Law::Output, D + 1>> batch(batchSize);
    std::vector<double> energies(batchSize);
    for (int cell = 0; cell < elementCount(); ++cell) {
      if (cell % batchSize == 0) {
        parallelForEach<64>(std::min(batchSize, elementCount() - cell), threads, [&](int i) {
          energies[i] = 0;
          forEachPoint(cell + i, displacements,
                       [&](int point, const auto&, double share, const Law& law) {
                         batch[i][point] = law.output();
                         energies[i] += share * law.energy();
                       });
        });
      }
      const auto& atPoints = batch[cell % batchSize];
      states[scene_.mesh.cells(0, cell)].elasticEnergy += energies[cell % batchSize];
      for (int i = 0; i < nodeCount; ++i) {
        const int node = scene_.mesh.cells(i, cell);
        const double share = isFree[cell]             ? 1.0 / freeCellsAt[node]
                             : freeCellsAt[node] == 0 ? 1.0 / cellsAt[node]
                                                      : 0;
        const typename Element<D>::Place trend = Element<D>::trendAt(i);
        for (int point = 0; point <= D; ++point) {
          states[node].stress += share * trend[point] * atPoints[point].stress;
          states[node].strain += share * trend[point] * atPoints[point].strain;
          states[node].volumeRatio += share / (D + 1) * (atPoints[point].volumeRatio - 1);
        }
        states[node].displacement = displacements[node];
      }
    }
    Frame frame =
        describeParticles(nodes_, gravity, threads, [&](int node) { return states[node]; });
    std::vector<Array>& arrays = frame.particleArrays;
    const auto isOfParticles = [](const Array& array) {
      return array.name == "Velocity" || array.name == "Radius";
    };
    arrays.erase(std::remove_if(arrays.begin(), arrays.end(), isOfParticles), arrays.end());
    frame.cells = scene_.mesh.cells;
    return frame;
  }

  std::shared_ptr<const Scene> owner_;
  const Scene& scene_;
  NodalConstraints constraints_;
  bool isLinear_;
  Particles nodes_;
  std::vector<double> weighedMasses_;
};

std::unique_ptr<statics::Structure> structureOf(const std::shared_ptr<const Scene>& scene,
                                                bool isLinear) {
  if (scene->model.dimension == 2) {
    return std::make_unique<MeshStructure<2>>(scene, isLinear);
  }
  return std::make_unique<MeshStructure<3>>(scene, isLinear);
}

// Each round solves the linear problem, which shows where the stress is whatever the load steps.
void refine(const std::shared_ptr<Scene>& scene, int threads) {
  const bool isFlat = scene->model.dimension == 2;
  const double mostNodes = std::min(affordableNodes, (isFlat ? 2 : 4) * scene->mostCorners);
  const bool hasMadeMesh = std::any_of(scene->sizes.begin(), scene->sizes.end(),
                                       [](const NodeSizes& at) { return at.given > 0; });
  for (int round = 0; hasMadeMesh && round < mostRounds &&
                      static_cast<double>(scene->mesh.nodes.size()) < mostNodes;
       ++round) {
    const std::unique_ptr<const statics::Structure> trial = structureOf(scene, true);
    const std::optional<Points> moved = solveLinearTrial(*trial, scene->model, threads);
    const std::optional<Refinement> next =
        moved ? refinementFor(*scene, trial->constraints(), *moved, mostNodes) : std::nullopt;
    if (next) {
      scene->remesh(next->sizes, threads);
    }
    if (!next || next->isLast) {
      return;
    }
  }
}

}  // namespace

std::unique_ptr<Simulation> simulate(Model model, const Settings& settings) {
  return statics::settle(std::move(model), settings, [&](const Model& checked, int threads) {
    const auto scene = std::make_shared<Scene>(checked, settings, threads);
    if (settings.elementSize == 0 && checked.seedingRules == SeedingRules::Current) {
      refine(scene, threads);
    }
    if (settings.seededModel != nullptr && !settings.seededModel->isReading()) {
      scene->transferSeeding(*settings.seededModel);
    }
    return structureOf(scene, !settings.largeDeflection);
  });
}

}  // namespace pm::fea
