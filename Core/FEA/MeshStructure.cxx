#include "Core/FEA/MeshStructure.h"

#include "Core/FEA/Constraints.h"
#include "Core/FEA/ContactPairs.h"
#include "Core/FEA/Results.h"

namespace pm::fea {
namespace {

// Calls visit(place, weight) for Gauss's rule on a cube that is collapsed to the simplex.
template <int D, class Visit>
void forPointsOfRule(const Visit& visit) {
  constexpr std::array<std::pair<double, double>, 4> rule = {
      {{0.069431844202974, 0.173927422568727},
       {0.330009478207572, 0.326072577431273},
       {0.669990521792428, 0.326072577431273},
       {0.930568155797026, 0.173927422568727}}};
  for (int number = 0; number < 1 << 2 * D; ++number) {
    typename Element<D>::Place place;
    double left = 1;
    double weight = 1;
    for (int axis = 0; axis < D; ++axis) {
      const auto [share, own] = rule[number >> 2 * axis & 3];
      weight *= (axis + 1) * own * left;
      left -= place[axis] = share * left;
    }
    place[D] = left;
    visit(place, weight);
  }
}

// For each Gauss point, the mean of each product of two shape functions and that point's linear
// trend.
template <int D>
auto massMoments() {
  constexpr int nodeCount = Element<D>::nodeCount;
  std::array<Eigen::Matrix<double, nodeCount, nodeCount>, D + 1> moments;
  moments.fill(Eigen::Matrix<double, nodeCount, nodeCount>::Zero());
  forPointsOfRule<D>([&](const auto& place, double weight) {
    const auto shape = Element<D>::shapeAt(place);
    for (int point = 0; point <= D; ++point) {
      const double trend =
          (place[point] - Element<D>::gaussFar) / (Element<D>::gaussNear - Element<D>::gaussFar);
      moments[point] += weight * trend * shape * shape.transpose();
    }
  });
  return moments;
}

template <int D>
class MeshStructure final : public statics::Structure {
 public:
  MeshStructure(std::shared_ptr<const Scene> scene, const Physics& physics, int threads)
      : owner_(std::move(scene)),
        scene_(*owner_),
        constraints_(constraintsOf(scene_, physics.pressureFollows)),
        isLinear_(physics.isLinear),
        isJudged_(physics.isJudged),
        solids_(scene_, physics),
        onAxis_(nodesOnAxisOf(scene_)) {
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
    if (scene_.model.waterTable) {
      findBuoyancy(Groundwater(scene_.model));
    }
    if (physics.prestress) {
      settledWallForces = physics.prestress->wallForces;
    }
    if (physics.touches && fea::canTouch(scene_)) {
      pairs_.emplace(scene_, isLinear_, threads);
    }
  }

  const Solids<D>& solids() const { return solids_; }

 private:
  static constexpr int nodeCount = Element<D>::nodeCount;

  const Particles& nodes() const override { return nodes_; }
  const NodalConstraints& constraints() const override { return constraints_; }
  const std::vector<double>& weighedMasses() const override { return weighedMasses_; }
  bool isLinear() const override { return isLinear_; }
  bool isNearlyIncompressible() const override { return solids_.isNearlyIncompressible(); }
  std::vector<int> nodesOnAxis() const override { return onAxis_; }
  bool isAxisymmetric() const override { return scene_.model.isAxisymmetric(); }
  int elementCount() const override { return static_cast<int>(scene_.bodies.size()); }

  double volumeAt(const Element<D>& element, int cell, int point) const {
    const typename Element<D>::Place place = Element<D>::gaussPoint(point);
    return scene_.depthAt(cell, element.positionAt(place)) * element.at(place).volume / (D + 1);
  }

  // Gravity needs the shape functions' shares, of which some are negative; output gets even ones.
  void addMassOf(int cell) {
    const Element<D> element(scene_.mesh, cell);
    for (int point = 0; point <= D; ++point) {
      const double volume = volumeAt(element, cell, point);
      const double mass = scene_.densities[cell] * volume;
      const auto shape = Element<D>::shapeAt(Element<D>::gaussPoint(point));
      for (int i = 0; i < nodeCount; ++i) {
        nodes_.volumes[element.node(i)] += volume / nodeCount;
        nodes_.masses[element.node(i)] += mass / nodeCount;
        weighedMasses_[element.node(i)] += mass * shape[i];
      }
    }
  }

  // The table may cut a cell, so the Gauss points are too few.
  void findBuoyancy(const Groundwater& water) {
    buoyancy.assign(nodes_.count(), Vector3::Zero());
    for (int cell = 0; cell < elementCount(); ++cell) {
      const Element<D> element(scene_.mesh, cell);
      const Vector3 centre = element.positionAt(Element<D>::Place::Constant(1.0 / (D + 1)));
      const Groundwater::Pressure pressure = water.at(centre);
      forPointsOfRule<D>([&](const auto& place, double weight) {
        const Vector3 position = element.positionAt(place);
        if (pressure.value + pressure.gradient.dot(position - centre) > 0) {
          const double volume = weight * scene_.depthAt(cell, position) * element.at(place).volume;
          const auto shape = Element<D>::shapeAt(place);
          for (int i = 0; i < nodeCount; ++i) {
            buoyancy[element.node(i)] -= shape[i] * volume * pressure.gradient;
          }
        }
      });
    }
  }

  Eigen::MatrixXd massOf(int cell) const override {
    static const auto moments = massMoments<D>();
    const Element<D> element(scene_.mesh, cell);
    Eigen::MatrixXd mass = Eigen::MatrixXd::Zero(nodeCount, nodeCount);
    for (int point = 0; point <= D; ++point) {
      mass += (D + 1) * scene_.densities[cell] * volumeAt(element, cell, point) * moments[point];
    }
    return mass;
  }

  Points initialVelocities() const override {
    Points all;
    while (all.size() < nodes_.bodies.size()) {
      const int body = nodes_.bodies[all.size()];
      Points places;
      Eigen::Vector4d moments = Eigen::Vector4d::Zero();
      for (std::size_t node = all.size();
           node < nodes_.bodies.size() && nodes_.bodies[node] == body; ++node) {
        moments +=
            weighedMasses_[node] * places.emplace_back(nodes_.restPositions[node]).homogeneous();
      }
      const Eigen::Matrix3Xd own = about(text("Body ", body), [&] {
        return pm::initialVelocities(scene_.model.bodies[body], places, moments.hnormalized());
      });
      all.insert(all.end(), own.colwise().begin(), own.colwise().end());
    }
    return all;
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

  void respond(int cell, const Points& displacements, statics::Response& response) const override {
    solids_.respond(cell, displacements, response);
  }
  void stiffenByStress(int cell, const Points& displacements,
                       statics::Response& response) const override {
    solids_.stiffenByStress(cell, displacements, response.tangent);
  }

  bool canTouch() const override { return pairs_.has_value(); }
  std::vector<statics::ContactPoint> findContacts(
      const statics::ContactSearch& search) const override {
    return pairs_->find(search);
  }

  void commit(const Points& displacements) override { solids_.commit(displacements); }
  bool hasHistory() const override { return solids_.hasHistory(); }
  bool hasYielded() const override { return solids_.hasYielded(); }
  statics::Soils* soils() override { return solids_.soils(); }
  void transferState(const Archive& archive) override { solids_.transferState(archive); }

  Frame describe(const Points& displacements, const Vector3& gravity,
                 const std::vector<double>& /*loadFactors*/, int threads) const override {
    if (!results_) {
      results_.emplace(scene_, solids_, constraints_, nodes_, isJudged_);
    }
    return results_->describe(displacements, gravity, threads, warnings);
  }

  std::shared_ptr<const Scene> owner_;
  const Scene& scene_;
  NodalConstraints constraints_;
  bool isLinear_;
  bool isJudged_;
  Solids<D> solids_;
  std::vector<int> onAxis_;
  Particles nodes_;
  std::vector<double> weighedMasses_;
  std::optional<ContactPairs> pairs_;
  mutable std::optional<Results<D>> results_;  // A trial for refinement needs none.
};

}  // namespace

std::unique_ptr<statics::Structure> structureOf(std::shared_ptr<const Scene> scene,
                                                const Physics& physics, int threads) {
  if (scene->model.dimension == 2) {
    return std::make_unique<MeshStructure<2>>(std::move(scene), physics, threads);
  }
  return std::make_unique<MeshStructure<3>>(std::move(scene), physics, threads);
}

std::vector<PlasticState> restingStatesOf(const statics::Structure& structure,
                                          const Points& displacements, bool isLinear) {
  if (const auto* flat = dynamic_cast<const MeshStructure<2>*>(&structure)) {
    return flat->solids().restingStates(displacements, isLinear);
  }
  return dynamic_cast<const MeshStructure<3>&>(structure).solids().restingStates(displacements,
                                                                                 isLinear);
}

bool canTouch(const Scene& scene) {
  const std::vector<int> groups = scene.joinedBodies();
  return !scene.model.walls.empty() || *std::max_element(groups.begin(), groups.end()) > 0;
}

}  // namespace pm::fea
