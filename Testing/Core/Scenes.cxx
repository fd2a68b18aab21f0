#include "Testing/Core/Scenes.h"

#include <numeric>
#include <random>

#include "Core/Model/Error.h"
#include "Core/Stepping/Start.h"

namespace pm::test {
namespace {

Material extended(const Material& base, Material material) {
  material.parameters.insert(base.parameters.begin(), base.parameters.end());
  return material;
}

}  // namespace

std::vector<Facet> polygonFacets(const Points& corners) {
  std::vector<Facet> facets;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    facets.push_back(segment(corners[i], corners[(i + 1) % corners.size()]));
  }
  return facets;
}

std::vector<Facet> boxFacets(const Vector3& low, const Vector3& high) {
  const auto corner = [&](int bits) { return Box(low, high).corner(Box::CornerType(bits)); };
  if (low.z() == high.z()) {
    return polygonFacets({corner(0), corner(1), corner(3), corner(2)});
  }
  // Half of these face inward, as in a careless STL.
  std::vector<Facet> facets;
  for (int axis = 0; axis < 3; ++axis) {
    const int u = 1 << (axis + 1) % 3;
    const int v = 1 << (axis + 2) % 3;
    for (const int base : {0, 1 << axis}) {
      facets.push_back({corner(base), corner(base + u), corner(base + u + v)});
      facets.push_back({corner(base), corner(base + u + v), corner(base + v)});
    }
  }
  return facets;
}

std::vector<Facet> transformed(std::vector<Facet> facets, const Eigen::Affine3d& transform) {
  for (Facet& facet : facets) {
    for (Vector3& corner : facet) {
      corner = transform * corner;
    }
  }
  return facets;
}

Material elastic(double youngsModulus, double poissonsRatio, double density) {
  return {
      "Elastic",
      {{"YoungsModulus", youngsModulus}, {"PoissonsRatio", poissonsRatio}, {"Density", density}}};
}

Material springs(double stiffness, double particleMass) {
  return {"Springs",
          {{"Stiffness", stiffness},
           {"ParticleMass", particleMass},
           {"BondCutoff", 0},
           {"Density", 1}}};
}

Material liquid(double bulkModulus, double viscosity, double density) {
  return {"Liquid", {{"BulkModulus", bulkModulus}, {"Viscosity", viscosity}, {"Density", density}}};
}

Material snow() {
  return extended(elastic(1.4e5, 0.2, 400), {"Snow",
                                             {{"CriticalCompression", 0.025},
                                              {"CriticalStretch", 0.0075},
                                              {"Hardening", 10},
                                              {"MinimumHardening", 0},
                                              {"MaximumHardening", 100}}});
}

Material sand() {
  return extended(elastic(1e6, 0.3, 1600), {"Sand", {{"FrictionAngle", 30}, {"Cohesion", 0}}});
}

Material metal() {
  return extended(elastic(3e6, 0.3, 2700),
                  {"Metal", {{"YieldStress", 3e4}, {"HardeningModulus", 1e5}}});
}

Material softJohnsonCook() {
  return extended(
      elastic(3e6, 0.3, 2700),
      {"Johnson-Cook", {{"YieldStress", 3e4}, {"HardeningModulus", 3e4}, {"SpecificHeat", 0.01}}});
}

Material rigid(double youngsModulus, double radius) {
  return extended(elastic(youngsModulus, 0.3, 1000), {"Rigid",
                                                      {{"Radius", radius},
                                                       {"SizeRatio", 1},
                                                       {"Friction", 0.5},
                                                       {"RollingFriction", 0},
                                                       {"Restitution", 0.5},
                                                       {"Cohesion", 0}}});
}

Material brittle(double youngsModulus, double tensileStrength) {
  return extended(elastic(youngsModulus, 0.25, 1000), {"Brittle",
                                                       {{"TensileStrength", tensileStrength},
                                                        {"CompressiveStrength", 0},
                                                        {"FractureEnergy", 0},
                                                        {"Friction", 0.5}}});
}

std::vector<Material> everyMaterial(const std::function<bool(const MaterialType&)>& holds,
                                    const std::vector<Material>& samples) {
  std::vector<Material> all;
  for (const MaterialType& type : materialTypes()) {
    Material defaults = defaultsOf(type.name);
    for (const Material& sample : samples) {
      defaults = sample.name == type.name ? extended(defaults, sample) : defaults;
    }
    if (holds(type)) {
      all.push_back(defaults);
    }
  }
  return all;
}

std::vector<Facet> subdivided(const std::vector<Facet>& triangles, int cuts) {
  std::vector<Facet> pieces;
  for (const Facet& whole : triangles) {
    const auto at = [&](int i, int j) -> Vector3 {
      return whole[0] + (i * (whole[1] - whole[0]) + j * (whole[2] - whole[0])) / cuts;
    };
    for (int i = 0; i < cuts; ++i) {
      for (int j = 0; i + j < cuts; ++j) {
        pieces.push_back({at(i, j), at(i + 1, j), at(i, j + 1)});
        if (i + j + 1 < cuts) {
          pieces.push_back({at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
        }
      }
    }
  }
  return pieces;
}

Body solidBody(std::vector<Facet> boundary, Material material) {
  Body body;
  body.shape = {std::move(boundary), {}, 1e-9};
  body.material = std::move(material);
  return body;
}

Body pointBody(Points points, Material material) {
  Body body = solidBody({}, std::move(material));
  body.shape.points = std::move(points);
  return body;
}

Model modelOf(int dimension, std::vector<Body> bodies) {
  Model model;
  model.dimension = dimension;
  model.bodies = std::move(bodies);
  return model;
}

std::vector<Target> upTo(double x) { return {{0, halfSpaceRegion({x, 0, 0}, {1, 0, 0})}}; }
std::vector<Target> from(double x) { return {{0, halfSpaceRegion({x, 0, 0}, {-1, 0, 0})}}; }

Field fieldOf(const std::function<Eigen::VectorXd(const Vector3&)>& value) {
  return [value](const Points& places) {
    Eigen::MatrixXd columns(value(places.front()).size(), places.size());
    for (Eigen::Index i = 0; i < columns.cols(); ++i) {
      columns.col(i) = value(places[i]);
    }
    return columns;
  };
}

Model classroomBeam() {
  constexpr double spacing = 0.05;
  Points points;
  for (int j = 0; j < 7; ++j) {
    for (int i = 0; i < 40; ++i) {
      points.emplace_back(spacing * (i + 0.5 * (j % 2)), spacing * j * std::sqrt(3.0) / 2, 0);
    }
  }
  Model model = modelOf(2, {pointBody(points, springs(1000, 10.0 / 280))});
  model.supports.emplace_back().targets = upTo(spacing);
  Load& load = model.loads.emplace_back();
  load.targets = {{0, boxRegion({Vector3(1.81, 0.25, 0), Vector3(3, 1, 0)})}};
  load.force = {0, -1, 0};
  return model;
}

Model threeBlocks(int pointsInBlock) {
  Material packing = snow();
  packing.parameters = {
      {"YoungsModulus", 5000},        {"PoissonsRatio", 0.2},      {"Density", 1},
      {"CriticalCompression", 0.025}, {"CriticalStretch", 0.0045}, {"Hardening", 10},
      {"MinimumHardening", 0.1},      {"MaximumHardening", 5}};
  const double lambda = lameOf(5000, 0.2, 2, PlaneState::Strain).lambda;
  Model model = modelOf(2, {});
  std::minstd_rand random(1);
  const auto uniform = [&] { return static_cast<double>(random()) / std::minstd_rand::modulus; };
  for (const Material& material : {liquid(lambda, 0, 1), elastic(1500, 0.2, 1), packing}) {
    const auto block = static_cast<double>(model.bodies.size());
    Points points(pointsInBlock, Vector3::Zero());
    for (Vector3& point : points) {
      point.x() = 0.3 + 0.1 * block + 0.2 * uniform();
      point.y() = 0.05 + 0.32 * block + 0.2 * uniform();
    }
    Body& body = model.bodies.emplace_back(pointBody(points, material));
    body.planeState = PlaneState::Strain;
    body.fields["Volume"] =
        fieldOf([](const Vector3&) { return Eigen::VectorXd::Constant(1, 1.0 / 256 / 256); });
  }
  model.walls.emplace_back().facets = boxFacets(Vector3(3, 3, 0) / 128, Vector3(125, 125, 0) / 128);
  model.gravity = {0, -30, 0};
  return model;
}

dem::Settings demSettings(double spacing, double timeStep) { return {{timeStep}, spacing}; }
mpm::Settings mpmSettings(double cellSize, double timeStep) { return {{timeStep}, cellSize}; }

dem::Settings equilibriumSettings(double spacing) {
  dem::Settings settings = demSettings(spacing);
  settings.equilibrium = true;
  return settings;
}

fea::Settings feaSettings(double elementSize, bool largeDeflection) {
  return {{}, elementSize, largeDeflection};
}

Frame frameAt(Simulation& simulation, double time) {
  simulation.advanceTo(time);
  return simulation.frame();
}

double total(const Frame& frame, const std::string& name) {
  return findArray(frame.history, name)(0);
}

Vector3 totalVector(const Frame& frame, const std::string& name) {
  return findArray(frame.history, name);
}

const Eigen::MatrixXd& values(const Frame& frame, std::string_view name) {
  return findArray(frame.particleArrays, name);
}

Vector3 centreOfMass(const Frame& frame, int body) {
  const Eigen::MatrixXd& masses = values(frame, "Mass");
  Vector3 moment = Vector3::Zero();
  double mass = 0;
  for (Eigen::Index id = 0; id < masses.cols(); ++id) {
    if (frame.bodies[id] == body) {
      moment += masses(id) * frame.positions.col(id);
      mass += masses(id);
    }
  }
  return moment / mass;
}

std::vector<std::string> differences(const Frame& a, const Frame& b) {
  std::vector<std::string> names;
  for (const auto arrays :
       {&Frame::particleArrays, &Frame::bondArrays, &Frame::contactArrays, &Frame::history}) {
    for (const Array& array : a.*arrays) {
      const Eigen::MatrixXd& other = findArray(b.*arrays, array.name);
      if (array.values.size() != other.size() || array.values != other) {
        names.push_back(array.name);
      }
    }
  }
  return names;
}

int particleFrom(const Frame& frame, const Vector3& place) {
  int id = 0;
  ((frame.positions - values(frame, "Displacement")).colwise() - place)
      .colwise()
      .squaredNorm()
      .minCoeff(&id);
  return id;
}

std::string errorOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::shared_ptr<Start> startFrom(Frame frame) {
  if (frame.ids.empty()) {
    frame.ids.resize(frame.positions.cols());
    std::iota(frame.ids.begin(), frame.ids.end(), 0);
  }
  return std::make_shared<Start>(std::move(frame));
}

}  // namespace pm::test
