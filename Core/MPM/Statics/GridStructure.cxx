#include "Core/MPM/Statics/GridStructure.h"

#include <limits>
#include <numeric>

#include "Core/MPM/Materials.h"
#include "Core/MPM/Statics/StaticGrid.h"
#include "Core/Materials/Elastic.h"
#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

// The derivative of the first Piola-Kirchhoff stress of fixed corotated elasticity by F, both with
// their entries column by column.
template <int D>
Eigen::Matrix<double, D * D, D * D> corotatedTangent(const Matrix3& f, const Matrix3& leftStretch,
                                                     double mu, double lambda) {
  const Matrix3 rotation = leftStretch.inverse() * f;
  const Matrix3 stiffnessOfTurning =
      (leftStretch.trace() * Matrix3::Identity() - leftStretch).inverse();
  const double volume = f.determinant();
  const Matrix3 dual = f.inverse().transpose();
  Eigen::Matrix<double, D * D, D * D> tangent;
  for (int entry = 0; entry < D * D; ++entry) {
    const Vector3 row = Vector3::Unit(entry % D);
    const Matrix3 change = row * Vector3::Unit(entry / D).transpose();
    const Vector3 turn = stiffnessOfTurning * rotation.col(entry / D).cross(row);
    const Matrix3 stress = 2 * mu * (change + rotation.colwise().cross(turn)) +
                           lambda * volume *
                               ((2 * volume - 1) * dual.cwiseProduct(change).sum() * dual -
                                (volume - 1) * dual * change.transpose() * dual);
    tangent.col(entry) = stress.topLeftCorner<D, D>().reshaped();
  }
  return tangent;
}

template <int D>
class GridStructure final : public statics::Structure {
 public:
  GridStructure(const Model& model, StaticGrid grid) : grid_(std::move(grid)) {
    warnings = grid_.warnings;
    for (const Body& body : model.bodies) {
      planes_.push_back(body.planeState);
      isNearlyIncompressible_ =
          isNearlyIncompressible_ || ((D == 3 || body.planeState == PlaneState::Strain) &&
                                      body.material.parameter("PoissonsRatio") > 0.495);
    }
    // On a whole grid of nodes, 1 and the ways from their middle are orthogonal.
    const int count = grid_.nodesInCell();
    const double middle = (grid_.spline.width - 1) / 2.0;
    unevenness_ = Eigen::MatrixXd::Identity(count, count).array() - 1.0 / count;
    for (int axis = 0; axis < D; ++axis) {
      const Eigen::VectorXd ways = Eigen::VectorXd::NullaryExpr(count, [&](Eigen::Index node) {
        return grid_.placeOfNode(static_cast<int>(node))[axis] - middle;
      });
      unevenness_ -= ways.lazyProduct(ways.transpose()) / ways.squaredNorm();
    }
  }

 private:
  using Gradients = Eigen::Matrix<double, D, Eigen::Dynamic, 0, D, 64>;  // A column for each node.
  using Square = Eigen::Matrix<double, D, D>;
  using Point = StaticGrid::Point;

  const Particles& nodes() const override { return grid_.nodes; }
  const NodalConstraints& constraints() const override { return grid_.constraints; }
  double leastSpacing() const override { return grid_.anchors.empty() ? 0 : grid_.cellSize / 2; }
  bool isNearlyIncompressible() const override { return isNearlyIncompressible_; }
  int cellCount() const { return static_cast<int>(grid_.cells.size()); }
  int elementCount() const override { return cellCount() + static_cast<int>(grid_.anchors.size()); }

  void listNodes(int element, std::vector<int>& list) const override {
    const StaticGrid::Anchor* anchor =
        element < cellCount() ? nullptr : &grid_.anchors[element - cellCount()];
    const int* first = grid_.nodesOf(anchor != nullptr ? anchor->cell : element);
    list.assign(first, first + grid_.nodesInCell());
    if (anchor != nullptr) {
      list.push_back(anchor->node);
    }
  }

  Gradients gradientsAt(const Point& point) const {
    return grid_.inverseSteps[grid_.cells[point.cell].body]
        .topLeftCorner<D, D>()
        .transpose()
        .lazyProduct(grid_.shapesAt(point.offset).topRows<D>());
  }

  // From one node, which keeps a small strain of a body that has moved far.
  Gradients motionOf(int cell, int origin, const Points& displacements) const {
    Gradients motion(D, grid_.nodesInCell());
    for (int a = 0; a < motion.cols(); ++a) {
      motion.col(a) =
          (displacements[grid_.nodesOf(cell)[a]] - displacements[origin]).template head<D>();
    }
    return motion;
  }

  static Mat<double, D> stretchFrom(const Square& gradient) {
    return deformed(scaledIdentity<double, D>(0),
                    makeMat<double, D>([&](int i, int j) { return gradient(i, j); }));
  }

  void respond(int element, const Points& displacements,
               statics::Response& response) const override {
    if (element < cellCount()) {
      deform(element, displacements, response);
    } else {
      hold(grid_.anchors[element - cellCount()], displacements, response);
    }
  }

  void deform(int cell, const Points& displacements, statics::Response& response) const {
    const Gradients motion = motionOf(cell, grid_.nodesOf(cell)[0], displacements);
    const Eigen::Index count = motion.cols();
    Eigen::Map<Eigen::Matrix<double, D, Eigen::Dynamic>> forces(response.gradient.data(), D, count);
    double firmness = 0;
    for (int i = grid_.cells[cell].firstPoint; i < grid_.cells[cell].endPoint; ++i) {
      const Point& point = grid_.points[i];
      const Gradients gradients = gradientsAt(point);
      const Square gradient = motion.lazyProduct(gradients.transpose());
      Matrix3 f = Matrix3::Identity();
      f.topLeftCorner<D, D>() += gradient;
      if (!(f.determinant() > 0)) {
        response.energy = std::numeric_limits<double>::infinity();
        return;
      }
      const auto law = materials::corotated(stretchFrom(gradient), point.mu, point.lambda);
      const Matrix3 piola = point.volume * embed(law.kirchhoff, 0) * f.inverse().transpose();
      response.energy += point.volume * law.energy;
      forces += piola.topLeftCorner<D, D>().lazyProduct(gradients);
      firmness += grid_.stabiliser * point.volume * point.mu / std::pow(grid_.cellSize, 2);
      if (response.tangent.size() > 0) {
        addTangent(point.volume * corotatedTangent<D>(f, Matrix3::Identity() + embed(law.strain, 0),
                                                      point.mu, point.lambda),
                   gradients, response.tangent);
      }
    }
    for (Eigen::Index node = 0; node < count; ++node) {
      const Eigen::Matrix<double, D, 1> uneven = motion.lazyProduct(unevenness_.col(node));
      response.energy += firmness * uneven.squaredNorm() / 2;
      forces.col(node) += firmness * uneven;
    }
    for (Eigen::Index b = 0; b < count && response.tangent.size() > 0; ++b) {
      for (Eigen::Index a = 0; a <= b; ++a) {
        auto block = response.tangent.block<D, D>(D * a, D * b);
        block.diagonal().array() += firmness * unevenness_(a, b);
        response.tangent.block<D, D>(D * b, D * a) = block.transpose().eval();
      }
    }
  }

  // To the blocks on and above the diagonal.
  static void addTangent(const Eigen::Matrix<double, D * D, D * D>& material,
                         const Gradients& gradients, Eigen::MatrixXd& tangent) {
    for (Eigen::Index b = 0; b < gradients.cols(); ++b) {
      const Eigen::Matrix<double, D * D, D> stresses = sumOver<D>([&](int j) {
        return (material.template middleCols<D>(Eigen::Index{D} * j) * gradients(j, b)).eval();
      });
      for (int axis = 0; axis < D; ++axis) {
        Eigen::Map<Eigen::Matrix<double, D, Eigen::Dynamic>>(&tangent(0, D * b + axis), D, b + 1)
            .noalias() +=
            Square::Map(stresses.col(axis).data()).lazyProduct(gradients.leftCols(b + 1));
      }
    }
  }

  void hold(const StaticGrid::Anchor& anchor, const Points& displacements,
            statics::Response& response) const {
    const Gradients motion = motionOf(anchor.cell, anchor.node, displacements);
    const Eigen::Index count = motion.cols();
    Eigen::VectorXd weights(count + 1);
    const auto addSpring = [&](int axis, double stiffness) {
      const double stretch = motion.row(axis).dot(weights.head(count));
      response.energy += stiffness * stretch * stretch / 2;
      for (Eigen::Index b = 0; b <= count; ++b) {
        response.gradient[D * b + axis] += stiffness * stretch * weights[b];
        for (Eigen::Index a = 0; a <= count && response.tangent.size() > 0; ++a) {
          response.tangent(D * a + axis, D * b + axis) += stiffness * weights[a] * weights[b];
        }
      }
    };

    for (int i = anchor.firstSpring; i < anchor.endSpring; ++i) {
      const StaticGrid::Spring& spring = grid_.springs[i];
      weights << grid_.shapesAt(spring.offset).row(3).transpose(), -1;

      for (int axis = 0; axis < D; ++axis) {
        addSpring(axis, spring.stiffness[axis]);
      }
    }
    // Along an axis that is free, the anchor's node goes with the material.
    for (int axis = 0; axis < D; ++axis) {
      if (!isHeld(anchor.node, axis)) {
        const Point& material = grid_.points[grid_.cells[anchor.cell].firstPoint];
        addSpring(axis, 1e-3 * material.mu * material.volume / std::pow(grid_.cellSize, 2));
      }
    }
  }

  bool isHeld(int node, int axis) const {
    bool found = false;
    forParticles(grid_.constraints.holds, node, node + 1,
                 [&](const Hold& hold) { found = found || hold.axis == axis; });
    return found;
  }

  Frame describe(const Points& displacements, const Vector3& gravity,
                 const std::vector<double>& loadFactors, int threads) const override {
    const MaterialLaw& law = lawOf({materials::Elastic::name, {}}, D);
    Frame frame = describeParticles(grid_.particles, gravity, threads, [&](int id) {
      const Point& point = grid_.particlePoints[id];
      ParticleState state = stateAt(law, point, planes_[grid_.particles.bodies[id]], displacements);
      forParticles(grid_.surfaceSamples, id, id + 1, [&](const SurfaceSample& sample) {
        recover(sample, loadFactors, point, planes_[grid_.particles.bodies[id]], displacements,
                state);
      });
      for (const auto& [node, weight] : grid_.sharesAt(point.cell, point.offset)) {
        state.displacement += weight * displacements[node];
      }
      return state;
    });
    // The particles are only samples of the energy that the equilibrium has.
    std::vector<double> energies(grid_.points.size());
    parallelForEach(static_cast<int>(energies.size()), threads, [&](int i) {
      energies[i] = stateAt(law, grid_.points[i], planes_[grid_.cells[grid_.points[i].cell].body],
                            displacements)
                        .elasticEnergy;
    });
    for (Array& total : frame.history) {
      if (total.name == "ElasticEnergy") {
        total.values(0) = std::accumulate(energies.begin(), energies.end(), 0.0);
      }
    }
    frame.kernel = {grid_.cellSize, grid_.spline.width};
    return frame;
  }

  Square gradientAt(const Point& point, const Points& displacements) const {
    return motionOf(point.cell, grid_.nodesOf(point.cell)[0], displacements)
        .lazyProduct(gradientsAt(point).transpose());
  }

  void recover(const SurfaceSample& sample, const std::vector<double>& loadFactors,
               const Point& point, PlaneState plane, const Points& displacements,
               ParticleState& state) const {
    if (point.cell >= 0) {
      Matrix3 deformation = Matrix3::Identity();
      deformation.topLeftCorner<D, D>() += gradientAt(point, displacements);
      const bool isPlate = plane == PlaneState::Stress;
      const Lame moduli{point.mu, point.lambda, isPlate ? 0 : point.lambda,
                        isPlate ? point.lambda / (2 * point.mu) : 0};
      matchTractions(sample, loadFactors, deformation, moduli, D, state);
    }
  }

  ParticleState stateAt(const MaterialLaw& law, const Point& point, PlaneState plane,
                        const Points& displacements) const {
    ParticleState state;
    if (point.cell >= 0) {
      std::array<double, mostLawNumbers> numbers{};
      packSymmetric(stretchFrom(gradientAt(point, displacements)), numbers.data());
      numbers[law.stateCount + materials::Elastic::Mu] = point.mu;
      numbers[law.stateCount + materials::Elastic::Lambda] = point.lambda;
      law.describe(numbers.data(), Matrix3::Zero(), plane, state);
      state.elasticEnergy *= point.volume;
    }
    return state;
  }

  StaticGrid grid_;
  std::vector<PlaneState> planes_;
  bool isNearlyIncompressible_ = false;
  Eigen::MatrixXd unevenness_;  // Takes the affine part out of a cell's motion.
};

StaticGrid gridOf(const Model& model, const Settings& settings, double bytesPerParticle,
                  int threads) {
  const Archive* stored = settings.seededModel;
  const bool isStored = stored != nullptr && stored->isReading();
  // On a shared grid, bodies stick together wherever they come near.
  const bool isOfSolids =
      isStored ? !stored->lacks("StaticGrid")
               : model.seedingRules == SeedingRules::Current &&
                     (settings.contact != Choice::Off || model.bodies.size() == 1) &&
                     std::none_of(model.bodies.begin(), model.bodies.end(),
                                  [](const Body& body) { return body.shape.isBarePoints(); });
  if (!isOfSolids) {
    return gridOfPoints(model, settings, bytesPerParticle, threads);
  }
  StaticGrid grid = isStored ? StaticGrid(model.dimension, settings)
                             : gridOfSolids(model, settings, bytesPerParticle, threads);
  if (stored != nullptr) {
    grid.transferSeeding(*stored, model);
  }
  return grid;
}

}  // namespace

std::unique_ptr<statics::Structure> structureOf(const Model& model, const Settings& settings,
                                                int threads) {
  refuseContact(model, "MPM Solver's Equilibrium");
  refuseRings(model, "MPM Solver's Equilibrium",
              "Set Analysis to Quasi-static, or use FEA Solver.");
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    if (const Material& material = model.bodies[body].material;
        !typeOf(material).has(materials::Hookean)) {
      throw Error(
          "Body ", body, ": Equilibrium has no material ", material.name, ". Choose ",
          materialsThat([](const MaterialType& type) { return type.has(materials::Hookean); }),
          otherSolverFor(typeOf(material), true));
    }
  }
  // Most of it is the matrix, in which a node is joined to all that share a particle with it.
  const int dimension = model.dimension;
  const double blocks = std::pow(settings.cubic ? 7 : 5, dimension);
  const double inCell = settings.particlesPerCell > 0 ? settings.particlesPerCell : 1 << dimension;
  StaticGrid grid =
      gridOf(model, settings, 800 + 20 * blocks * dimension * dimension / inCell, threads);
  if (dimension == 2) {
    return std::make_unique<GridStructure<2>>(model, std::move(grid));
  }
  return std::make_unique<GridStructure<3>>(model, std::move(grid));
}

}  // namespace pm::mpm
