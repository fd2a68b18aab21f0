#include <gtest/gtest.h>

#include <set>

#include "Core/DEM/Contact/WallForces.h"
#include "Core/Math/Random.h"
#include "Testing/Core/Scenes.h"

// What the lists leave unmeasured, and what lanes compute, against the plain way to find it.
namespace pm::test {
namespace {

class ContactLists : public testing::TestWithParam<int> {
 protected:
  static int dimension() { return GetParam(); }
  static Vector3 flattened(const Vector3& vector) {
    return vector.cwiseProduct(Vector3(1, 1, dimension() - 2));
  }

  // A floor from −1 to 1 with flats, gentle bends and sharp ridges, and a side at x = 1.
  static Wall hillyFloor() {
    const auto at = [](int i, int k) -> Vector3 {
      const double x = i / 20.0;
      const double z = k / 5.0 * (dimension() - 2);
      return Vector3(x, i > 20 ? 1 : std::max(0.15 * std::sin(7 * x + 2 * z), -0.05), z) -
             Vector3(i > 20 ? 0.05 : 0, 0, 0);
    };
    Wall wall;
    for (int i = -20; i <= 20; ++i) {
      for (int k = -5; k < 5 && dimension() == 3; ++k) {
        wall.facets.push_back({at(i, k), at(i + 1, k), at(i, k + 1)});
        wall.facets.push_back({at(i + 1, k + 1), at(i, k + 1), at(i + 1, k)});
      }
      if (dimension() == 2) {
        wall.facets.push_back(segment(at(i, 0), at(i + 1, 0)));
      }
    }
    wall.friction = 0.4;
    wall.restitution = 0.7;
    return wall;
  }

  dem::Spheres grains(int count, double radius) {
    dem::Spheres spheres;
    spheres.dimension = dimension();
    spheres.units = {1, 1, 1};
    for (int kind = 0; kind < 3; ++kind) {
      dem::Surface& surface = spheres.surfaces.emplace_back();
      surface.setModuli(1e6 * (kind + 1), 0.3);
      surface.friction = 0.3 * kind;
      surface.rollingFriction = kind == 2 ? 0.1 : 0;
      surface.parts = surface.ownParts();
      surface.dampingRatio = 0.1 * kind;
      surface.depth = dimension() == 2 ? 0.5 : 0;
      surface.linear = dimension() == 2 || kind == 1;
    }
    for (int id = 0; id < count; ++id) {
      spheres.all.push_back({flattened(0.9 * random_.inCube()), radius * random_.between(1, 2),
                             flattened(random_.inCube()), random_.between(1, 2),
                             dimension() == 2 ? Vector3(0, 0, 3) : Vector3(9 * random_.inCube()), 1,
                             0, id, -1, id % 3, dem::Role::Grain});
    }
    spheres.loads.resize(count);
    spheres.packed.resize(count + 2);
    spheres.chunks = dem::Chunks(count);
    return spheres;
  }

  Random random_{7, 0, Random::Places};
};

TEST_P(ContactLists, EveryOverlapIsAContactInAGasWithABullet) {
  Points centres;
  for (int i = 0; i < 729; ++i) {
    const Eigen::Vector3i site = dimension() == 2 ? Eigen::Vector3i(i % 27, i / 27, 0)
                                                  : Eigen::Vector3i(i % 9, i / 9 % 9, i / 81);
    centres.emplace_back(0.027 * site.cast<double>() + flattened(Vector3::Constant(0.014)));
  }
  Model model = modelOf(dimension(), {pointBody(centres, rigid(1e5, 0.01))});
  model.bodies[0].material.parameters["SizeRatio"] = 1.5;
  model.bodies[0].material.parameters["Restitution"] = 1;
  model.bodies[0].fields["Velocity"] = fieldOf([&](const Vector3& place) {
    const Vector3 wave = (1e4 * place + Vector3::Constant(1e3 * place.sum())).array().sin();
    return flattened((place == centres[400] ? 4 : 0.2) * wave);
  });
  model.walls.emplace_back().facets =
      boxFacets(Vector3::Zero(), centres.back() + flattened(Vector3::Constant(0.014)));
  for (const KernelSet& kernels : supportedKernelSets()) {
    RunSettings settings{0, 2};
    settings.kernels = &kernels;
    const auto run = dem::simulate(model, {settings});
    std::size_t found = 0;
    for (int number = 1; number <= 15; ++number) {
      const Frame frame = frameAt(*run, 0.01 * number);
      const Eigen::MatrixXd& radii = values(frame, "Radius");
      std::set<std::pair<int, int>> shown;
      for (const auto& [first, second] : frame.contacts) {
        shown.emplace(std::min(first, second), std::max(first, second));
      }
      for (int a = 0; a < radii.size(); ++a) {
        for (int b = a + 1; b < radii.size(); ++b) {
          const double overlap =
              radii(a) + radii(b) - (frame.positions.col(a) - frame.positions.col(b)).norm();
          if (std::abs(overlap) > 1e-9) {
            ASSERT_EQ(shown.count({a, b}) == 1, overlap > 0) << kernels.name << " at " << number;
          }
        }
      }
      found += shown.size();
    }
    EXPECT_GT(found, 300U);
  }
}

TEST_P(ContactLists, TouchesOfWallsAreThoseThatAFreshSearchFinds) {
  const Wall wall = hillyFloor();
  const MovingWalls walls = {MovingWall(wall)};
  dem::Spheres spheres = grains(100, 0.03);
  constexpr double skin = 0.02;
  const auto list = [&](dem::WallTouches& touches) {
    touches.followWalls();
    touches.relabel({}, spheres.chunks);
    touches.listFacets(0, spheres, skin, {});
  };
  dem::WallTouches kept(walls, {dem::WallHold::None}, dimension());
  std::vector<int> leaving;
  std::size_t found = 0;
  for (int step = 0; step < 200; ++step) {
    // Each slides along the floor, and dips into it or hovers over it.
    for (dem::Sphere& sphere : spheres.all) {
      sphere.position += 1e-3 * sphere.velocity.cwiseProduct(Vector3(1, 0, 0.3));
      sphere.position.y() = step == 0 ? 0.3 : sphere.position.y();
      for (int round = 0; round < (step == 0 ? 20 : 1); ++round) {
        Vector3 way = Vector3::Constant(9);
        for (const int facet : kept.meshes()[0].tree.within(sphere.position, step == 0 ? 1 : 0.1)) {
          const Vector3 own = sphere.position - nearestOn(wall.facets[facet], sphere.position);
          way = own.norm() < way.norm() ? own : way;
        }
        const double wanted = sphere.radius * (0.99 + 0.02 * std::sin(0.1 * step + sphere.id));
        sphere.position += (wanted - way.norm()) * way.normalized();
      }
    }
    fastestKernelSet().contact.pack(spheres.span(0, spheres.count()));
    if (step == 0) {
      list(kept);
    } else if (step % 4 == 0) {
      kept.listFacets(0, spheres, skin, {});
    }
    kept.locate(0, spheres, leaving);
    dem::WallTouches fresh(walls, {dem::WallHold::None}, dimension());
    list(fresh);
    fresh.locate(0, spheres, leaving);
    ASSERT_EQ(kept.of(0).size(), fresh.of(0).size()) << step;
    for (std::size_t i = 0; i < fresh.of(0).size(); ++i) {
      ASSERT_EQ(kept.of(0)[i].sphere, fresh.of(0)[i].sphere);
      ASSERT_NEAR(kept.of(0)[i].gap, fresh.of(0)[i].gap, 1e-12);
      ASSERT_LT((kept.of(0)[i].normal - fresh.of(0)[i].normal).norm(), 1e-6);
    }
    found += fresh.of(0).size();
  }
  EXPECT_GT(found, 10000U);
}

TEST_P(ContactLists, WallForcesInLanesAreThoseOfTheLawForOneTouch) {
  Wall wall = hillyFloor();
  wall.velocity = flattened({0.3, -0.2, 0.1});
  wall.angularVelocity.z() = 2;
  const MovingWalls walls = {MovingWall(wall)};
  const dem::Liquid liquid(dimension());
  for (const KernelSet& kernels : supportedKernelSets()) {
    dem::Spheres spheres = grains(37, 0.03);
    std::vector<dem::WallTouch> touches;
    for (const dem::Sphere& sphere : spheres.all) {
      touches.push_back({sphere.id,
                         0,
                         flattened(random_.inCube()).normalized(),
                         sphere.radius * random_.between(0.7, 0.999),
                         {0, 0.1, {0.1, 0.2, 0}}});
    }
    dem::WallForces forces({}, walls, kernels.contact);
    forces.followWalls();
    std::vector<dem::WallTouch> single = touches;
    std::vector<dem::WallLoad> onWalls(1);
    std::vector<dem::FacetShare> shares;
    forces.addLoads(touches, 1e-4, spheres, liquid, onWalls, shares);
    dem::WallLoad total;
    for (dem::WallTouch& touch : single) {
      const dem::Sphere& sphere = spheres[touch.sphere];
      const dem::ShownContact contact = forces.contactAt(touch, 1e-4, spheres, liquid);
      dem::SphereLoad expected;
      expected.add(sphere, contact.force, contact.normal, contact.firstLever);
      const dem::SphereLoad& load = spheres.loads[touch.sphere];
      EXPECT_LT((load.force - expected.force).norm(), 1e-9) << kernels.name;
      EXPECT_LT((load.torque - expected.torque).norm(), 1e-9);
      EXPECT_LT((load.lossy - expected.lossy).norm(), 1e-5 * (1 + expected.force.norm()));
      EXPECT_FLOAT_EQ(load.stiffness, expected.stiffness);
      EXPECT_FLOAT_EQ(load.damping, expected.damping);
      EXPECT_LT(norm(minus(touches[touch.sphere].memory.shear, touch.memory.shear)), 1e-9);
      EXPECT_LT(norm(minus(touches[touch.sphere].memory.rolling, touch.memory.rolling)), 1e-9);
      total.force -= expected.force;
      total.torque -= expected.torque + (sphere.position - walls[0].pivot()).cross(expected.force);
    }
    EXPECT_TRUE(onWalls[0].force.isApprox(total.force));
    Vector3 impulse = Vector3::Zero();
    for (const dem::FacetShare& share : shares) {
      impulse += Vector3(share.impulse);
    }
    EXPECT_TRUE(impulse.isApprox(1e-4 * total.force));
    EXPECT_TRUE(onWalls[0].torque.isApprox(total.torque));
    EXPECT_NEAR(onWalls[0].power,
                -total.force.dot(wall.velocity) - total.torque.dot(wall.angularVelocity), 1e-7);
  }
}

INSTANTIATE_TEST_SUITE_P(Dimensions, ContactLists, testing::Values(2, 3));

}  // namespace
}  // namespace pm::test
