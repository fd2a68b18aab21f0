#include "Core/Stepping/Frame.h"

#include <algorithm>
#include <stdexcept>

#include "Core/Platform/HugePages.h"
#include "Core/Platform/Threads.h"

namespace pm {
namespace {

double vonMises(const Matrix3& stress) {
  return std::sqrt(1.5 * (stress - stress.trace() / 3 * Matrix3::Identity()).squaredNorm());
}

struct Totals {
  double mass = 0;
  double kineticEnergy = 0;
  double elasticEnergy = 0;
  double potentialEnergy = 0;
  Vector3 momentum = Vector3::Zero();
  Vector3 angularMomentum = Vector3::Zero();

  void add(const Totals& other) {
    mass += other.mass;
    kineticEnergy += other.kineticEnergy;
    elasticEnergy += other.elasticEnergy;
    potentialEnergy += other.potentialEnergy;
    momentum += other.momentum;
    angularMomentum += other.angularMomentum;
  }
};

}  // namespace

Eigen::Matrix<double, 6, 1> packed(const Matrix3& tensor) {
  return {tensor(0, 0), tensor(1, 1), tensor(2, 2), tensor(0, 1), tensor(1, 2), tensor(0, 2)};
}

Eigen::MatrixXd single(double value) { return Eigen::MatrixXd::Constant(1, 1, value); }

const Eigen::MatrixXd& findArray(const std::vector<Array>& arrays, std::string_view name) {
  for (const Array& array : arrays) {
    if (array.name == name) {
      return array.values;
    }
  }
  throw std::out_of_range("no array " + std::string(name));
}

bool Frame::isFinite(int threads) const {
  const auto allFinite = [&](const std::vector<Array>& arrays) {
    Eigen::VectorXd sums(arrays.size());
    parallelFor(static_cast<int>(arrays.size()), positions.cols() > 100000 ? threads : 1,
                [&](int i) { sums[i] = arrays[i].values.sum(); });
    return sums.allFinite();
  };
  return allFinite(particleArrays) && allFinite(bondArrays) && allFinite(contactArrays) &&
         allFinite(facetArrays) && allFinite(history);
}

void Frame::addGhosts(const std::vector<Halo::Copy>& ghosts, const Halo& halo) {
  ghostCount = static_cast<int>(ghosts.size());
  for (const Halo::Copy& ghost : ghosts) {
    ids.push_back(ghost.id);
  }
  bodies.resize(ids.size());
  halo.refresh(bodies);
  const auto fetch = [&](auto& values) {
    values.conservativeResize(Eigen::NoChange, values.cols() + ghostCount);
    halo.swap(
        [&](const Halo::Border& border, Buffer& buffer) {
          for (const int index : border.sent) {
            buffer.put(&values(0, index), values.rows());
          }
        },
        [&](const Halo::Border& border, Buffer& buffer, int /*rank*/) {
          for (const int index : border.received) {
            buffer.take(&values(0, index), values.rows());
          }
        });
  };
  fetch(positions);
  for (Array& array : particleArrays) {
    fetch(array.values);
  }
}

void Frame::addUpHistory(const Ranks& ranks) {
  for (Array& total : history) {
    ranks.add(total.values.data(), total.values.size());
  }
}

Frame describeParticles(const Particles& particles, const Vector3& gravity, int threads,
                        const std::function<ParticleState(int)>& stateOf) {
  return describeParticles(
      particles.count(), gravity, threads,
      [&](int id) {
        return ParticleFacts{particles.restPositions[id], particles.masses[id],
                             particles.volumes[id], particles.radii[id], particles.bodies[id]};
      },
      [&](int id, const ParticleFacts& /*facts*/) { return stateOf(id); });
}

Frame describeParticles(int count, const Vector3& gravity, int threads,
                        const std::function<ParticleFacts(int)>& factsOf,
                        const std::function<ParticleState(int, const ParticleFacts&)>& stateOf) {
  Frame frame;
  frame.positions = largeMatrix<Eigen::Matrix3Xd>(3, count);
  frame.bodies.resize(count);
  Eigen::MatrixXd masses = largeMatrix(1, count);
  Eigen::MatrixXd radii = largeMatrix(1, count);
  Eigen::MatrixXd displacement = largeMatrix(3, count);
  Eigen::MatrixXd velocity = largeMatrix(3, count);
  Eigen::MatrixXd volume = largeMatrix(1, count);
  Eigen::MatrixXd stress = largeMatrix(6, count);
  Eigen::MatrixXd equivalent = largeMatrix(1, count);
  Eigen::MatrixXd strain = largeMatrix(6, count);

  // Chunks of a fixed size, added in order, give the same totals on any number of threads.
  constexpr int chunkSize = 1024;
  std::vector<Totals> chunks((count + chunkSize - 1) / chunkSize);
  parallelFor(static_cast<int>(chunks.size()), threads, [&](int chunk) {
    Totals sum;
    for (int id = chunk * chunkSize; id < std::min(count, (chunk + 1) * chunkSize); ++id) {
      const ParticleFacts facts = factsOf(id);
      const ParticleState state = stateOf(id, facts);
      const double mass = masses(0, id) = facts.mass;
      radii(0, id) = facts.radius;
      frame.bodies[id] = facts.body;
      const Vector3 position = facts.restPosition + state.displacement;
      frame.positions.col(id) = position;
      displacement.block<3, 1>(0, id) = state.displacement;
      velocity.block<3, 1>(0, id) = state.velocity;
      volume(0, id) = facts.volume * state.volumeRatio;
      stress.block<6, 1>(0, id) = packed(state.stress);
      equivalent(0, id) = vonMises(state.stress);
      strain.block<6, 1>(0, id) = packed(state.strain);
      sum.add({mass, mass * state.velocity.squaredNorm() / 2 + state.spinEnergy,
               state.elasticEnergy, -mass * gravity.dot(state.displacement), mass * state.velocity,
               mass * position.cross(state.velocity) + state.spin});
    }
    chunks[chunk] = sum;
  });
  Totals total;
  for (const Totals& chunk : chunks) {
    total.add(chunk);
  }

  std::vector<Array>& arrays = frame.particleArrays;
  arrays.push_back({"Displacement", std::move(displacement)});
  arrays.push_back({"Velocity", std::move(velocity)});
  arrays.push_back({"Mass", std::move(masses)});
  arrays.push_back({"Volume", std::move(volume)});
  arrays.push_back({"Radius", std::move(radii)});
  arrays.push_back({"Stress", std::move(stress)});
  arrays.push_back({"VonMisesStress", std::move(equivalent)});
  arrays.push_back({"Strain", std::move(strain)});
  frame.history = {{"KineticEnergy", single(total.kineticEnergy)},
                   {"ElasticEnergy", single(total.elasticEnergy)},
                   {"PotentialEnergy", single(total.potentialEnergy)},
                   {"Mass", single(total.mass)},
                   {"Momentum", total.momentum},
                   {"AngularMomentum", total.angularMomentum}};
  return frame;
}

}  // namespace pm
