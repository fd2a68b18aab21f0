#include "Core/MPM/PointStructure.h"

#include <limits>
#include <map>

#include "Core/MPM/Grid/FixedNodes.h"
#include "Core/MPM/Grid/Footprint.h"
#include "Core/MPM/Particles/Pieces.h"
#include "Core/Materials/Elastic.h"
#include "Core/Model/Error.h"

namespace pm::mpm {
namespace {

// Nodes that few particles reach could move freely against each other. So a cell resists all motion
// that is not affine with this share of its shear stiffness.
constexpr double stabiliser = 1e-3;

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
class PointStructure final : public statics::Structure {
 public:
  PointStructure(const Model& model, const SeededPoints& seededPoints)
      : space_(seededPoints.space),
        particles_(seededPoints.particles),
        moduli_(2, particles_.count()) {
    warnings = seededPoints.warnings;
    std::vector<int> pieces;
    for (int body = 0; body < static_cast<int>(model.bodies.size()); ++body) {
      moduli_.middleCols(seededPoints.globalIds.firstIndex(body),
                         seededPoints.bodies[body].count()) =
          seededPoints.constantsOf(body).topRows<2>();
      planes_.push_back(model.bodies[body].planeState);
      pieces.resize(seededPoints.globalIds.firstIndex(body + 1), seededPoints.groups[body]);
    }
    pieces = splitPieces(pieces, seededPoints.linkage, std::vector<char>(pieces.size()),
                         seededPoints.globalIds, D);
    const NodeNumbers numbers = layOut(pieces);
    findUnevenness();

    const Selector selector(seededPoints.seeds, seededPoints.bodies, seededPoints.globalIds);
    const auto heldBy = [&](const Support& support) {
      std::vector<int> held;
      for (const FixedNode& fixedNode :
           fixedNodesOf(selector.select(support.targets), seededPoints)) {
        if (const auto found = numbers.find(nodeKey(pieces[fixedNode.particle], fixedNode.node));
            found != numbers.end()) {
          held.push_back(found->second);
        }
      }
      return held;
    };
    constraints_ = NodalConstraints(model, {}, heldBy,
                                    [&](const Load& load) { return pushesOf(load, selector); });
  }

 private:
  using NodeNumbers = std::map<std::array<int, 4>, int>;
  using Gradients = Eigen::Matrix<double, D, Eigen::Dynamic, 0, D, 64>;  // A column for each node.
  using Square = Eigen::Matrix<double, D, D>;

  // The particles that reach the same nodes.
  struct Cell {
    std::vector<int> particles;
    std::vector<int> nodes;
  };

  static std::array<int, 4> nodeKey(int piece, const Eigen::Vector3i& node) {
    return {piece, node.z(), node.y(), node.x()};
  }

  Footprint footprintOf(int id) const {
    return {space_.spline, D, space_.toCells(particles_.restPositions[id])};
  }

  // Calls visit(node's number, weight).
  template <class Visit>
  void forNodesOf(int id, const Visit& visit) const {
    auto node = cells_[cellOf_[id]].nodes.begin();
    footprintOf(id).forEach([&](const Eigen::Vector3i&, double weight) { visit(*node++, weight); });
  }

  NodeNumbers layOut(const std::vector<int>& pieces) {
    NodeNumbers cellNumbers;
    NodeNumbers numbers;
    for (int id = 0; id < particles_.count(); ++id) {
      const Footprint footprint = footprintOf(id);
      const auto [cell, isNew] =
          cellNumbers.try_emplace(nodeKey(pieces[id], footprint.first()), cells_.size());
      if (isNew) {
        cells_.emplace_back();
        footprint.forEach([&](const Eigen::Vector3i& index, double /*weight*/) {
          const auto [node, isFirst] =
              numbers.try_emplace(nodeKey(pieces[id], index), numbers.size());
          cells_.back().nodes.push_back(node->second);
          if (isFirst) {
            nodes_.restPositions.push_back(space_.origin + space_.cellSize * index.cast<double>());
            nodes_.bodies.push_back(particles_.bodies[id]);
            nodes_.masses.push_back(0);
          }
        });
      }
      cells_[cell->second].particles.push_back(id);
      cellOf_.push_back(cell->second);
      forNodesOf(id, [&](int node, double weight) {
        nodes_.masses[node] += weight * particles_.masses[id];
      });
    }
    return numbers;
  }

  void findUnevenness() {
    const Footprint any = footprintOf(0);
    Eigen::MatrixXd affine(cells_[0].nodes.size(), D + 1);
    int row = 0;
    any.forEach([&](const Eigen::Vector3i& node, double /*weight*/) {
      affine.row(row++) << (node - any.first()).head<D>().template cast<double>().transpose(), 1;
    });
    unevenness_ = Eigen::MatrixXd::Identity(row, row) -
                  affine * (affine.transpose() * affine).inverse() * affine.transpose();
  }

  std::vector<Push> pushesOf(const Load& load, const Selector& selector) const {
    std::map<int, Push> sums;
    const auto spread = [&](int id, const Vector3& force, double mass) {
      forNodesOf(id, [&](int node, double weight) {
        Push& push = sums.try_emplace(node, Push{node, Vector3::Zero(), 0}).first->second;
        push.force += weight * force;
        push.mass += weight * mass;
      });
    };
    if (load.actsOnSurface()) {
      for (const ParticleForce& share : selector.forcesOf(load)) {
        spread(share.particle, share.force, 0);
      }
    } else {
      for (const int id : selector.particlesOf(load)) {
        spread(id, Vector3::Zero(), particles_.masses[id]);
      }
    }
    std::vector<Push> pushes;
    pushes.reserve(sums.size());
    for (const auto& entry : sums) {
      pushes.push_back(entry.second);
    }
    return pushes;
  }

  const Particles& nodes() const override { return nodes_; }
  const NodalConstraints& constraints() const override { return constraints_; }
  int elementCount() const override { return static_cast<int>(cells_.size()); }
  void listNodes(int element, std::vector<int>& list) const override {
    list = cells_[element].nodes;
  }

  Gradients gradientsOf(int id) const {
    const Footprint footprint = footprintOf(id);
    Gradients gradients(D, unevenness_.cols());
    int column = 0;
    footprint.forEach([&](const Eigen::Vector3i& node, double /*weight*/) {
      gradients.col(column++) = footprint.gradient(node).head<D>() / space_.cellSize;
    });
    return gradients;
  }

  // From the cell's first node, which keeps a small strain of a body that has moved far.
  static Gradients motionOf(const Cell& cell, const Points& displacements) {
    Gradients motion(D, cell.nodes.size());
    for (int a = 0; a < motion.cols(); ++a) {
      motion.col(a) =
          (displacements[cell.nodes[a]] - displacements[cell.nodes[0]]).template head<D>();
    }
    return motion;
  }

  static Mat<double, D> stretchFrom(const Square& gradient) {
    return deformed(scaledIdentity<double, D>(0),
                    makeMat<double, D>([&](int i, int j) { return gradient(i, j); }));
  }

  void respond(int element, const Points& displacements,
               statics::Response& response) const override {
    const Gradients motion = motionOf(cells_[element], displacements);
    const Eigen::Index count = motion.cols();
    auto forces = response.gradient.reshaped(D, count);
    double firmness = 0;
    for (const int id : cells_[element].particles) {
      const Gradients gradients = gradientsOf(id);
      const Square gradient = motion * gradients.transpose();
      Matrix3 f = Matrix3::Identity();
      f.topLeftCorner<D, D>() += gradient;
      if (!(f.determinant() > 0)) {
        response.energy = std::numeric_limits<double>::infinity();
        return;
      }
      const double volume = particles_.volumes[id];
      const auto law = materials::corotated(stretchFrom(gradient), moduli_(0, id), moduli_(1, id));
      const Matrix3 piola = embed(law.kirchhoff, 0) * f.inverse().transpose();
      response.energy += volume * law.energy;
      forces += volume * piola.topLeftCorner<D, D>() * gradients;
      firmness += stabiliser * volume * moduli_(0, id) / std::pow(space_.cellSize, 2);
      if (response.tangent.size() > 0) {
        addTangent(volume * corotatedTangent<D>(f, Matrix3::Identity() + embed(law.strain, 0),
                                                moduli_(0, id), moduli_(1, id)),
                   gradients, response.tangent);
      }
    }
    const Eigen::MatrixXd uneven = motion.lazyProduct(unevenness_);
    response.energy += firmness * uneven.squaredNorm() / 2;
    forces += firmness * uneven;
    for (int axis = 0; axis < D && response.tangent.size() > 0; ++axis) {
      const auto rows = Eigen::seqN(axis, count, D);
      response.tangent(rows, rows) += firmness * unevenness_;
    }
  }

  static void addTangent(const Eigen::Matrix<double, D * D, D * D>& material,
                         const Gradients& gradients, Eigen::MatrixXd& tangent) {
    for (Eigen::Index b = 0; b < gradients.cols(); ++b) {
      const Eigen::Matrix<double, D * D, D> stresses = sumOver<D>([&](int j) {
        return (material.template middleCols<D>(Eigen::Index{D} * j) * gradients(j, b)).eval();
      });
      for (int axis = 0; axis < D; ++axis) {
        Eigen::Map<Eigen::Matrix<double, D, Eigen::Dynamic>>(&tangent(0, D * b + axis), D,
                                                             gradients.cols())
            .noalias() += Square::Map(stresses.col(axis).data()).lazyProduct(gradients);
      }
    }
  }

  Frame describe(const Points& displacements, const Vector3& gravity, int threads) const override {
    const MaterialLaw& law = lawOf({materials::Elastic::name, {}}, D);
    Frame frame = describeParticles(particles_, gravity, threads, [&](int id) {
      std::array<double, mostLawNumbers> numbers{};
      packSymmetric(
          stretchFrom(motionOf(cells_[cellOf_[id]], displacements) * gradientsOf(id).transpose()),
          numbers.data());
      Eigen::Vector2d::Map(&numbers[law.stateCount]) = moduli_.col(id);
      ParticleState state;
      law.describe(numbers.data(), Matrix3::Zero(), planes_[particles_.bodies[id]], state);
      state.elasticEnergy *= particles_.volumes[id];
      forNodesOf(
          id, [&](int node, double weight) { state.displacement += weight * displacements[node]; });
      return state;
    });
    frame.kernel = {space_.cellSize, space_.spline.width};
    return frame;
  }

  Space space_;
  Particles particles_;
  Eigen::Matrix2Xd moduli_;
  std::vector<PlaneState> planes_;
  std::vector<Cell> cells_;
  std::vector<int> cellOf_;
  Eigen::MatrixXd unevenness_;  // Takes the affine part out of a cell's motion.
  Particles nodes_;
  NodalConstraints constraints_;
};

}  // namespace

std::unique_ptr<statics::Structure> structureOf(const Model& model, const Settings& settings,
                                                int threads) {
  refuseContact(model);
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    if (const Material& material = model.bodies[body].material;
        !typeOf(material).has(materials::Hookean)) {
      throw Error(
          "Body ", body, ": Equilibrium has no material ", material.name, ". Choose ",
          materialsThat([](const MaterialType& type) { return type.has(materials::Hookean); }),
          ", or set Analysis to Dynamic and raise the load slowly.");
    }
  }
  // Most of it is the matrix, in which a node is joined to all that share a particle with it.
  const int dimension = model.dimension;
  const double blocks = std::pow(settings.cubic ? 7 : 5, dimension);
  const double inCell = settings.particlesPerCell > 0 ? settings.particlesPerCell : 1 << dimension;
  const SeededPoints seededPoints(model, settings,
                                  800 + 20 * blocks * dimension * dimension / inCell, threads);
  if (dimension == 2) {
    return std::make_unique<PointStructure<2>>(model, seededPoints);
  }
  return std::make_unique<PointStructure<3>>(model, seededPoints);
}

}  // namespace pm::mpm
