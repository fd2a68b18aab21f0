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
// The same for a corner, from where the smallest sphere would reach.
constexpr double cornerTolerance = 0.05;
// Between two faces. Edges that are about square or sharper get small spheres anyway.
constexpr double leastBluntCosine = 0.1;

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

// The samples let a ball stand out of a face, and the body would rock on it.
void keepInside(const Solid& solid, double gap, std::vector<Ball>& balls) {
  const auto wayFromSurface = [&](const Vector3& centre, double radius) {
    Vector3 shortest = radius * Vector3::UnitX();
    for (const int facet : solid.tree().within(centre, radius)) {
      const Vector3 way = centre - nearestOn(solid.boundary()[facet], centre);
      shortest = way.squaredNorm() < shortest.squaredNorm() ? way : shortest;
    }
    return shortest;
  };
  for (Ball& ball : balls) {
    // Under its own weight a light body sinks in by far less than any coarser tolerance.
    if (!solid.hasFacetWithin(ball.centre, ball.radius - 1e-9 * gap)) {
      continue;
    }
    if (ball.radius > gap) {
      const double room = wayFromSurface(ball.centre, ball.radius).norm();
      // A facet that is deeper in it lies between two blocks of the body.
      ball.radius = room > ball.radius - 2 * gap ? std::max(room, gap) : ball.radius;
    }
    if (ball.radius > gap) {
      continue;
    }
    // One of the smallest moves in, unless the part is too thin for it.
    // A centre on the surface would have no way to go.
    Vector3 centre = ball.centre + gap / 100 * Vector3(1, 2, 4 * (solid.dimension() - 2));
    for (int round = 0; round < 20; ++round) {
      const Vector3 way = wayFromSurface(centre, gap);
      centre += (solid.contains(centre) ? gap : -gap) * way.normalized() - way;
    }
    ball.centre = solid.holdsBall(centre, (1 - cornerTolerance) * gap) ? centre : ball.centre;
  }
}

// The outward normals of the facets around each corner that has a blunt edge, and facets longer
// than `gap`.
std::vector<std::pair<Vector3, Points>> bluntCorners(const Solid& solid, double gap) {
  const int dimension = solid.dimension();
  const double smoothCosine = std::cos(2 * M_PI / (fewestSidesOfCircle - 0.5));
  std::map<std::array<double, 3>, std::vector<const Facet*>> around;
  for (const Facet& facet : solid.boundary()) {
    for (int corner = 0; corner < dimension && boundsOf(facet).diagonal().norm() > gap; ++corner) {
      around[{facet[corner].x(), facet[corner].y(), facet[corner].z()}].push_back(&facet);
    }
  }
  std::vector<std::pair<Vector3, Points>> corners;
  for (const auto& [place, facets] : around) {
    Points normals;
    bool isBlunt = false;
    for (const Facet* facet : facets) {
      const Vector3 normal = areaVector(*facet, dimension).normalized();
      const Vector3 centre = centreOf(*facet, dimension);
      if (const bool isBehind = solid.contains(centre - 1e-3 * gap * normal);
          isBehind != solid.contains(centre + 1e-3 * gap * normal)) {
        normals.emplace_back(isBehind ? normal : Vector3(-normal));
        for (const Vector3& other : normals) {
          const double cosine = other.dot(normals.back());
          isBlunt = isBlunt || (cosine > leastBluntCosine && cosine < smoothCosine);
        }
      }
    }
    if (isBlunt) {
      corners.emplace_back(Vector3(place.data()), std::move(normals));
    }
  }
  return corners;
}

// A body stands on its corners and tips over them. One large ball covers those that are blunt, and
// would roll; so each gets a small ball that touches its faces.
void addCornerBalls(const Solid& solid, double gap, std::vector<Ball>& balls) {
  const std::size_t firstAdded = balls.size();
  for (const auto& [corner, normals] : bluntCorners(solid, gap)) {
    // The shortest way to a place that is `gap` behind every face, by Hildreth's method.
    Vector3 way = Vector3::Zero();
    std::vector<double> pushes(normals.size());
    for (int sweep = 0; sweep < 200; ++sweep) {
      for (std::size_t i = 0; i < normals.size(); ++i) {
        const double more = std::max(normals[i].dot(way) + gap, -pushes[i]);
        pushes[i] += more;
        way -= more * normals[i];
      }
    }
    const Vector3 centre = corner + way;
    const auto standsFor = [&](const Ball& ball) {
      const double distance = (ball.centre - centre).norm();
      return &ball >= balls.data() + firstAdded
                 ? distance < gap
                 : distance + (1 - cornerTolerance) * gap < ball.radius;
    };
    if (std::none_of(balls.begin(), balls.end(), standsFor) &&
        solid.holdsBall(centre, (1 - cornerTolerance) * gap)) {
      balls.push_back({centre, gap});
    }
  }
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
  std::vector<Ball> balls = coveringBalls(solid, gap, threads);
  if (seed.rules == SeedingRules::Current) {
    keepInside(solid, gap, balls);
    addCornerBalls(solid, gap, balls);
  }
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
