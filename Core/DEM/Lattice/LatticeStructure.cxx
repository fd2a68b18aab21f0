#include "Core/DEM/Lattice/LatticeStructure.h"

#include "Core/DEM/Lattice/Measure.h"
#include "Core/DEM/Lattice/SurfaceStress.h"

namespace pm::dem {
namespace {

template <int D>
class LatticeStructure final : public statics::Structure {
 public:
  explicit LatticeStructure(std::shared_ptr<const Scene> scene)
      : scene_(std::move(scene)), network_(scene_->network), law_(network_.law.curve()) {
    warnings = scene_->warnings;
    for (int particle = 0; particle < network_.particles.count(); ++particle) {
      if (network_.dilationStiffness(particle) != 0) {
        dilating_.push_back(particle);
      }
    }
  }

 private:
  using Vector = Eigen::Matrix<double, D, 1>;
  using Block = Eigen::Matrix<double, D, D>;

  // A bond's equivalent extension, and its derivatives by the position of the far end.
  struct Extension {
    double value;
    Vector gradient;
    Block curvature;
  };

  const Particles& nodes() const override { return network_.particles; }
  const NodalConstraints& constraints() const override { return scene_->constraints; }
  int bondCount() const { return static_cast<int>(network_.bonds.size()); }
  int firstSimplex() const { return bondCount() + static_cast<int>(dilating_.size()); }
  int elementCount() const override {
    return firstSimplex() + simplicesInCell(D) * static_cast<int>(network_.cells.size());
  }

  template <class Visit>
  void forEachSwellingBond(int particle, const Visit& visit) const {
    network_.forEachBond(particle, [&](int bond, int other) {
      if (network_.bonds[bond].area != 0) {
        visit(network_.bonds[bond], other);
      }
    });
  }

  void listNodes(int element, std::vector<int>& list) const override {
    if (element < bondCount()) {
      list = {network_.bonds[element].first, network_.bonds[element].second};
    } else if (element >= firstSimplex()) {
      const auto [cell, number] = std::div(element - firstSimplex(), simplicesInCell(D));
      list.clear();
      for (int corner = 0; corner <= D; ++corner) {
        list.push_back(network_.cells[cell].corners[number ^ (1 << corner) / 2]);
      }
    } else {
      list = {dilating_[element - bondCount()]};
      forEachSwellingBond(list.front(), [&](const Bond&, int other) { list.push_back(other); });
    }
  }

  Extension extensionOf(const Bond& bond, int far, const Points& displacements) const {
    const int near = bond.first + bond.second - far;
    const Points& rest = network_.particles.restPositions;
    const Vector way =
        ((rest[far] - rest[near]) + (displacements[far] - displacements[near])).head<D>();
    const double length = way.norm();
    const Vector along = way / length;
    const LawValue<double> law = law_.at(network_.strainOf(bond, displacements));
    const double bend =
        std::abs(law.strain) > 1e-12 ? (law.stiffness - law.slope * law.slope) / law.strain : 0;
    const Block lengthwise = along * along.transpose();
    return {bond.restLength * law.strain, law.slope * along,
            bend / bond.restLength * lengthwise +
                law.slope / length * (Block::Identity() - lengthwise)};
  }

  // Adds a term in the way from node 0 to node `far`.
  static void add(Eigen::Index far, const Block& block, Eigen::MatrixXd& tangent) {
    tangent.block<D, D>(0, 0) += block;
    tangent.block<D, D>(D * far, D * far) += block;
    tangent.block<D, D>(0, D * far) -= block;
    tangent.block<D, D>(D * far, 0) -= block;
  }

  void resistFolding(int element, const Points& displacements, statics::Response& response) const {
    const auto [cell, number] = std::div(element, simplicesInCell(D));
    const auto restWay = [&](int from, int to) { return network_.graph().restWay(from, to); };
    const Simplex simplex(network_.cells[cell], number, D, restWay, [&](int from, int to) {
      return makeVec<double, 3>([&](int a) {
        return restWay(from, to)[a] + displacements[to][a] - displacements[from][a];
      });
    });
    response.isIdle = simplex.shortfall() <= 0;
    if (response.isIdle) {
      return;
    }
    // By the edges first, and then by the sites at their ends.
    Eigen::Matrix<double, D * D, 1> slope;
    Eigen::Matrix<double, D * D, D* D> bend = decltype(bend)::Zero();
    Eigen::Matrix<double, D * D, D* D + D> edges = decltype(edges)::Zero();
    for (int i = 0; i < D; ++i) {
      slope.template segment<D>(D * i) = Vector::Map(simplex.gradient(i).at);
      edges.template block<D, D>(D * i, 0) = -Block::Identity();
      edges.template block<D, D>(D * i, D * i + D) = Block::Identity();
      if (const int j = (i + 1) % 3; j < D) {
        const Vector3 third = Vector3(simplex.edges[(i + 2) % 3].at) / simplex.restVolume;
        const Block turn =
            Matrix3(Matrix3::Identity().colwise().cross(third)).topLeftCorner<D, D>();
        bend.template block<D, D>(D * i, D * j) = turn;
        bend.template block<D, D>(D * j, D * i) = turn.transpose();
      }
    }
    response.energy = simplex.energy();
    response.gradient = -simplex.pressure() * edges.transpose().lazyProduct(slope);
    if (response.tangent.size() > 0) {
      bend = 2 * simplex.stiffness * simplex.shortfall() * slope * slope.transpose() -
             simplex.pressure() * bend;
      response.tangent = edges.transpose().lazyProduct(bend.lazyProduct(edges).eval());
    }
  }

  void respond(int element, const Points& displacements,
               statics::Response& response) const override {
    if (element >= firstSimplex()) {
      resistFolding(element - firstSimplex(), displacements, response);
      return;
    }
    // Either energy is ½ stiffness·s², with s a weighted sum of extensions.
    double sum = 0;
    Eigen::Index far = 0;
    const auto include = [&](const Bond& bond, int other, double weight) {
      const Extension extension = extensionOf(bond, other, displacements);
      sum += weight * extension.value;
      response.gradient.head<D>() -= weight * extension.gradient;
      response.gradient.segment<D>(D * ++far) = weight * extension.gradient;
      if (response.tangent.size() > 0) {
        add(far, weight * extension.curvature, response.tangent);
      }
    };
    double stiffness = 0;
    if (element < bondCount()) {
      const Bond& bond = network_.bonds[element];
      stiffness = bond.stiffness;
      include(bond, bond.second, 1);
    } else {
      const int particle = dilating_[element - bondCount()];
      stiffness = network_.dilationStiffness(particle);
      forEachSwellingBond(particle,
                          [&](const Bond& bond, int other) { include(bond, other, bond.area); });
    }
    for (Eigen::Index i = 0; i < response.tangent.cols(); ++i) {
      response.tangent.col(i) =
          stiffness * (sum * response.tangent.col(i) + response.gradient[i] * response.gradient);
    }
    response.gradient *= stiffness * sum;
    response.energy = stiffness * sum * sum / 2;
  }

  Frame describe(const Points& displacements, const Vector3& gravity,
                 const std::vector<double>& loadFactors, int threads) const override {
    Measure measure(network_, displacements, {}, D, threads);
    Frame frame = describeParticles(network_.particles, gravity, threads, [&](int id) {
      ParticleState state = measure.stateOf(id);
      // A bond law of the user's has no modulus at which the surface could be relieved.
      if (network_.law.isLinear()) {
        forParticles(scene_->surfaceSamples, id, id + 1, [&](const SurfaceSample& sample) {
          recoverAt(sample, *scene_, measure, displacements, loadFactors, D, state);
        });
      }
      return state;
    });
    measure.describeBonds(frame);
    return frame;
  }

  std::shared_ptr<const Scene> scene_;
  const Network& network_;
  BondCurve law_;
  std::vector<int> dilating_;
};

}  // namespace

std::unique_ptr<statics::Structure> structureOf(std::shared_ptr<const Scene> scene, int dimension) {
  if (dimension == 2) {
    return std::make_unique<LatticeStructure<2>>(std::move(scene));
  }
  return std::make_unique<LatticeStructure<3>>(std::move(scene));
}

}  // namespace pm::dem
