#include "Core/MPM/Grid/ImplicitStep.h"

#include <utility>

#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

constexpr int nodesInBlock = Layout{3}.blockNodes();
constexpr int mostIterations = 500;
constexpr double tolerance = 1e-2;

// Takes from `velocities` what the ties forbid; forwards and back, which makes it symmetric.
void obey(const std::vector<Tie>& ties, const Eigen::Array4Xf& inverseMasses,
          Eigen::Array4Xf& velocities, bool passesImpulses) {
  const auto obeyOne = [&](const Tie& tie) {
    const auto speedOf = [&](int node) {
      return tie.direction.dot(velocities.col(node).head<3>().matrix());
    };
    const auto massOf = [&](int node) {
      return inverseMasses(0, node) > 0 ? 1 / inverseMasses(0, node) : 0;
    };
    float momentum = 0;
    float inertia = 0;
    for (const Tie::Node& node : tie.nodes) {
      momentum += massOf(node.number) * node.weight * speedOf(node.number);
      inertia += massOf(node.number) * node.weight * node.weight;
    }
    for (const Tie::Node& node : tie.nodes) {
      const Eigen::Vector3f lost =
          tie.direction *
          (speedOf(node.number) - (inertia > 0 ? node.weight * momentum / inertia : 0));
      velocities.col(node.number).head<3>() -= lost.array();
      if (passesImpulses && tie.impulse != nullptr) {
        Vector3::Map(tie.impulse) += (massOf(node.number) * lost).cast<double>();
      }
    }
  };
  std::for_each(ties.begin(), ties.end(), obeyOne);
  std::for_each(ties.rbegin(), ties.rend(), obeyOne);
}

}  // namespace

bool ImplicitStep::solve(Grid& grid, const KernelTable& kernels, const Stiffness& stiffness,
                         const std::vector<std::vector<Tie>>& ties, int threads) {
  const Eigen::Index nodes = Eigen::Index{grid.blockCount()} * nodesInBlock;
  Eigen::Map<Eigen::Array4Xf> motion(grid.block(0, Motion), 4, nodes);
  for (Eigen::Array4Xf* vector :
       {&inverseMasses_, &residual_, &response_, &direction_, &product_}) {
    vector->resize(4, nodes);
  }
  const std::vector<Grid::Place>& places = grid.places();
  Eigen::VectorXd shares(places.size());
  // Calls work(place, the columns of that place), and adds up what it returns.
  const auto sumOverPlaces = [&](const auto& work) {
    parallelFor(static_cast<int>(places.size()), threads, [&](int index) {
      const Eigen::Index first = Eigen::Index{places[index].first} * nodesInBlock;
      const Eigen::Index count = Eigen::Index{places[index].end} * nodesInBlock - first;
      shares[index] = work(index, [=](auto& vector) { return vector.middleCols(first, count); });
    });
    return shares.sum();
  };
  const auto addUpProduct = [&](int place) {
    for (int block = places[place].first; block < places[place].end; ++block) {
      SumTask task = grid.sumTask(block, Motion);
      task.block = &product_(0, Eigen::Index{block} * nodesInBlock);
      task.takesMeans = false;
      kernels.sum(task);
    }
  };
  // Returns the residual's squared norm.
  const auto respond = [&](bool passesImpulses) {
    sumOverPlaces([&](int place, const auto& of) {
      of(response_) = of(residual_) * of(inverseMasses_);
      obey(ties[place], inverseMasses_, response_, passesImpulses);
      return 0;
    });
    obey(ties.back(), inverseMasses_, response_, passesImpulses);
    return sumOverPlaces([&](int /*place*/, const auto& of) {
      return (of(response_).square().rowwise() * of(motion).row(3)).sum();
    });
  };

  stiffness(motion.data());
  const double energy = sumOverPlaces([&](int place, const auto& of) {
    addUpProduct(place);
    of(residual_) = -of(product_);
    const auto masses = of(motion).row(3);
    of(inverseMasses_).rowwise() = (masses > 1e-12F).select(masses.inverse(), 0);
    of(direction_).setZero();
    return (of(motion).template topRows<3>().square().rowwise() * masses).sum();
  });
  double squared = respond(false);
  // Below the second term the residual is the rounding of the velocities.
  const double goal = std::max(tolerance * tolerance * squared, 1e-12 * energy);
  int iteration = 0;
  for (float kept = 0; squared > goal && iteration < mostIterations; ++iteration) {
    sumOverPlaces([&](int /*place*/, const auto& of) {
      of(direction_) = of(response_) + kept * of(direction_);
      return 0;
    });
    stiffness(direction_.data());
    const double curvature = sumOverPlaces([&](int place, const auto& of) {
      addUpProduct(place);
      of(product_) += of(direction_).rowwise() * of(motion).row(3);
      return (of(product_) * of(direction_)).sum();
    });
    const auto length = static_cast<float>(squared / curvature);
    sumOverPlaces([&](int /*place*/, const auto& of) {
      of(motion) += length * of(direction_);
      of(residual_) -= length * of(product_);
      return 0;
    });
    const double before = std::exchange(squared, respond(false));
    kept = static_cast<float>(squared / before);
  }
  respond(true);
  return iteration < mostIterations;
}

}  // namespace pm::mpm
