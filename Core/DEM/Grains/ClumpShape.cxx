#include <Eigen/QR>
#include <map>
#include <queue>

#include "Core/DEM/Grains/LooseBody.h"
#include "Core/Platform/Threads.h"
#include "Core/Seeding/SurfacePatches.h"

namespace pm::dem {
namespace {

constexpr double mostSurfaceSamples = 20000;

// In gaps between samples: how far the surface may lie outside the spheres.
constexpr double clumpTolerance = 0.4;

// About one for each cell of size `gap` and each way that the surface faces in it.
std::vector<SurfacePatch> surfaceSamples(const Solid& solid, double gap) {
  std::map<std::array<int, 4>, SurfacePatch> samples;
  for (const SurfacePatch& patch : surfaceIn(solid, everywhere(), 0, 3 * gap)) {
    const Eigen::Array3i cell = ((patch.centre - solid.bounds().min()) / gap).array().cast<int>();
    int axis = 0;
    patch.normal.cwiseAbs().maxCoeff(&axis);
    if (patch.area > 0) {
      samples.try_emplace({cell.x(), cell.y(), cell.z(), axis + (patch.normal[axis] > 0 ? 3 : 0)},
                          patch);
    }
  }
  std::vector<SurfacePatch> list;
  list.reserve(samples.size());
  for (const auto& [cell, patch] : samples) {
    list.push_back(patch);
  }
  return list;
}

// The largest ball that touches the surface here and holds no other sample (Ma et al., 2012).
Ball innerBall(const SurfacePatch& patch, const Points& points, const BoxTree& tree, double radius,
               double slack) {
  for (int round = 0; round < 50; ++round) {
    const BoxTree::Neighbour nearest =
        tree.nearest(patch.centre - radius * patch.normal, 1).front();
    if (nearest.distance > radius - slack) {
      break;
    }
    const Vector3 chord = patch.centre - points[nearest.item];
    radius = chord.squaredNorm() / (2 * chord.dot(patch.normal));
  }
  return {patch.centre - radius * patch.normal, radius};
}

// Takes the ball that covers most of what is still bare, again and again.
std::vector<Ball> coveringBalls(const Solid& solid, double gap, int threads) {
  const std::vector<SurfacePatch> samples = surfaceSamples(solid, gap);
  const int count = static_cast<int>(samples.size());
  Points points(count);
  std::transform(samples.begin(), samples.end(), points.begin(),
                 [](auto& patch) { return patch.centre; });
  const BoxTree tree(points);
  std::vector<Ball> balls(count);
  parallelForEach(count, threads, [&](int i) {
    balls[i] = innerBall(samples[i], points, tree, solid.bounds().diagonal().norm(), gap / 20);
  });

  std::vector<bool> isCovered(count);
  const auto bareWithin = [&](const Ball& ball, double margin) {
    std::vector<int> near = tree.within(ball.centre, ball.radius + margin);
    near.erase(std::remove_if(near.begin(), near.end(), [&](int i) { return isCovered[i]; }),
               near.end());
    return near;
  };
  std::vector<Ball> chosen;
  std::priority_queue<std::pair<std::size_t, int>> gains;
  for (int i = 0; i < count; ++i) {
    if (balls[i].radius >= gap) {
      gains.emplace(samples.size(), i);
    }
  }
  while (!gains.empty()) {
    const int best = gains.top().second;
    gains.pop();
    const std::vector<int> bare = bareWithin(balls[best], clumpTolerance * gap);
    if (!gains.empty() && bare.size() < gains.top().first) {
      gains.emplace(bare.size(), best);
    } else if (!bare.empty()) {
      chosen.push_back(balls[best]);
      for (const int i : bare) {
        isCovered[i] = true;
      }
    }
  }

  // Parts too thin for those balls get the smallest, which stand out of the surface.
  const auto coverAround = [&](const Ball& ball) {
    for (const int i : bareWithin(ball, gap)) {
      isCovered[i] = true;
    }
  };
  std::for_each(chosen.begin(), chosen.end(), coverAround);
  for (int i = 0; i < count; ++i) {
    if (!isCovered[i]) {
      chosen.push_back({balls[i].centre, gap});
      coverAround(chosen.back());
    }
  }
  return chosen;
}

// Shifts mass among the members, as far as their places allow, until it has the true centre.
void balance(SeededBody& members, const Vector3& centre) {
  const double mass = members.masses.sum();
  const Vector3 mean = members.centreOfMass();
  const Eigen::Matrix3Xd arms =
      Eigen::Matrix3Xd::Map(members.positions.front().data(), 3, members.count()).colwise() - mean;
  const Matrix3 spread = arms * members.masses.matrix().asDiagonal() * arms.transpose() / mass +
                         1e-4 * members.spacing * members.spacing * Matrix3::Identity();
  const Eigen::ArrayXd factors =
      1 + (arms.transpose() * spread.inverse() * (centre - mean)).array();
  members.masses *= factors.max(0.1);
  members.masses *= mass / members.masses.sum();
  const Vector3 rest = centre - members.centreOfMass();
  for (Vector3& position : members.positions) {
    position += rest;
  }
}

}  // namespace

LooseBody clumpOf(const Seed& seed, int threads) {
  const Solid& solid = *seed.solid;
  const int dimension = solid.dimension();
  const double gap =
      std::max(solid.roughVolume() / solid.surfaceArea() / (dimension == 2 ? 4 : 2),
               std::pow(solid.surfaceArea() / mostSurfaceSamples, 1.0 / (dimension - 1)));
  LooseBody body;
  SeededBody& members = body.particles;
  const std::vector<Ball> balls = coveringBalls(solid, gap, threads);
  members.radii.resize(static_cast<Eigen::Index>(balls.size()));
  for (const Ball& ball : balls) {
    members.radii[members.count()] = ball.radius;
    members.positions.push_back(ball.centre);
  }
  members.spacing = 2 * gap;

  const Tiling tiling = fineTiling(solid);
  const std::vector<CutCell> cells = seed.cut(tiling, threads);
  Points places(cells.size());
  std::transform(cells.begin(), cells.end(), places.begin(),
                 [](auto& cell) { return cell.centroid; });
  const Eigen::ArrayXd densities = parameterAt(seed.body, "Density", places);
  const double cellVolume = seed.depth * tiling.step.head(dimension).prod();
  const Vector3 withinCell =
      tiling.step.cwiseAbs2().cwiseProduct(Vector3(1, 1, dimension - 2)) / 12;
  double mass = 0;
  double volume = 0;
  Vector3 moment = Vector3::Zero();
  Matrix3 spread = Matrix3::Zero();
  for (Eigen::Index i = 0; i < densities.size(); ++i) {
    const double part = densities[i] * cells[i].share * cellVolume;
    const Vector3 arm = places[i] - tiling.origin;
    volume += cells[i].share * cellVolume;
    mass += part;
    moment += part * arm;
    spread += part * (arm * arm.transpose() + Matrix3(withinCell.asDiagonal()));
  }
  spread -= moment * moment.transpose() / mass;
  // A flat body turns about z alone.
  body.inertia = (spread.trace() * Matrix3::Identity() - (dimension - 2) * spread) / mass;

  const Eigen::ArrayXd shares = members.radii.pow(dimension) / members.radii.pow(dimension).sum();
  members.volumes = volume * shares;
  members.masses = mass * shares;
  balance(members, tiling.origin + moment / mass);
  return body;
}

}  // namespace pm::dem
