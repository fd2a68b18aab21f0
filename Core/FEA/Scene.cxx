#include "Core/FEA/Scene.h"

#include <algorithm>

#include "Core/FEA/Elements/Element.h"
#include "Core/FEA/Ground.h"
#include "Core/FEA/Mesh/Mesher.h"
#include "Core/FEA/Mesh/Slits.h"
#include "Core/FEA/Mesh/Topology.h"
#include "Core/Math/DisjointSets.h"
#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"
#include "Core/Seeding/Bonding.h"
#include "Core/Seeding/Resolution.h"

namespace pm::fea {
namespace {

constexpr int fewElements = 100;

// For each corner node, with its middle nodes, cells and matrices.
constexpr double bytesPerCorner(int dimension) { return dimension == 2 ? 9000 : 60000; }

void requireSolid(const Seed& seed, Analysis analysis) {
  if (!suitsFea(seed.type())) {
    throw Error("FEA Solver has no material ", seed.body.material.name, ". Choose ",
                materialsThat(suitsFea),
                otherSolverFor(seed.type(), analysis != Analysis::Dynamic));
  }
  if (!seed.solid) {
    throw Error(
        "FEA Solver cannot mesh bare points. Give it a polygon, a closed surface or a volume "
        "mesh.");
  }
}

LabelledMesh ownMesh(SimplexMesh mesh, int body, int dimension, double mostCorners, int threads) {
  if (static_cast<double>(mesh.cells.cols()) > mostCorners * (dimension == 2 ? 2 : 6)) {
    throw Error("Its ", mesh.cells.cols(),
                " elements need more memory than there is. Set ElementSize to mesh it anew.");
  }
  if (mesh.cells.rows() == dimension + 1) {
    addMiddleNodes(
        mesh, [&](int a, int b) -> Vector3 { return (mesh.nodes[a] + mesh.nodes[b]) / 2; },
        dimension);
  }
  const std::vector<int> mirrored =
      dimension == 2 ? std::vector{0, 2, 1, 5, 4, 3} : std::vector{0, 2, 1, 3, 6, 5, 4, 7, 9, 8};
  std::vector<char> isSound(mesh.cells.cols());
  parallelForEach(static_cast<int>(isSound.size()), threads, [&](int cell) {
    if (qualityOf(mesh, cell, dimension) < 0) {
      mesh.cells.col(cell) = Eigen::VectorXi(mesh.cells(mirrored, cell));
    }
    isSound[cell] = static_cast<char>(qualityOf(mesh, cell, dimension) > 1e-9 &&
                                      evennessOf(mesh, cell, dimension) > -0.05);
  });
  if (const auto flat = std::find(isSound.begin(), isSound.end(), 0); flat != isSound.end()) {
    throw Error(
        "Element ", flat - isSound.begin(),
        " of its mesh is flat or folded. Mend the mesh, or set ElementSize to mesh it anew.");
  }
  std::vector<int> bodies(mesh.cells.cols(), body);
  return {std::move(mesh), std::move(bodies)};
}

// Sorted along the longest side, cells that share nodes are near each other in memory.
std::vector<int> cellsOfBody(const LabelledMesh& source, int body) {
  const SimplexMesh& mesh = source.mesh;
  int axis = 0;
  boundsOf(mesh.nodes).sizes().maxCoeff(&axis);
  std::vector<int> cells;
  for (int cell = 0; cell < mesh.cells.cols(); ++cell) {
    if (source.bodies[cell] == body) {
      cells.push_back(cell);
    }
  }
  std::stable_sort(cells.begin(), cells.end(), [&](int a, int b) {
    return mesh.nodes[mesh.cells(0, a)][axis] < mesh.nodes[mesh.cells(0, b)][axis];
  });
  return cells;
}

// `copies` gathers, for each node of the source, the nodes that stand for it.
void append(const LabelledMesh& source, int body, Ties& copies, Scene& scene) {
  const std::vector<int> cells = cellsOfBody(source, body);
  if (cells.empty()) {
    throw Error(
        "It has no elements: it is too thin, or lies within another body. Lower ElementSize.");
  }
  SimplexMesh& mesh = scene.mesh;
  const int firstNode = static_cast<int>(mesh.nodes.size());
  Eigen::Index next = mesh.cells.cols();
  mesh.cells.conservativeResize(source.mesh.cells.rows(),
                                next + static_cast<Eigen::Index>(cells.size()));
  for (const int cell : cells) {
    for (int i = 0; i < mesh.cells.rows(); ++i) {
      const int node = source.mesh.cells(i, cell);
      if (copies[node].empty() || copies[node].back() < firstNode) {
        copies[node].push_back(static_cast<int>(mesh.nodes.size()));
        mesh.nodes.push_back(source.mesh.nodes[node]);
        scene.sizes.push_back(source.sizes.empty() ? NodeSizes() : source.sizes[node]);
      }
      mesh.cells(i, next) = copies[node].back();
    }
    ++next;
  }
  scene.nodeBodies.resize(mesh.nodes.size(), body);
  scene.bodies.resize(next, body);

  const Points centres = scene.centresOf(scene.cellsOf(body));
  const Body& material = scene.model.bodies[body];
  const Eigen::ArrayXd youngs = parameterAt(material, "YoungsModulus", centres);
  const Eigen::ArrayXd poissons = parameterAt(material, "PoissonsRatio", centres);
  const Eigen::ArrayXd densities = parameterAt(material, "Density", centres);
  for (Eigen::Index i = 0; i < youngs.size(); ++i) {
    scene.moduli.push_back(
        lameOf(youngs[i], poissons[i], scene.model.dimension, material.planeState));
    scene.densities.push_back(densities[i]);
  }
}

}  // namespace

Scene::Scene(const Model& problem, const Settings& settings, int threads)
    : model(problem), seeds(seedsOf(model)), keepsOwnMeshes_(settings.elementSize == 0) {
  if (!model.walls.empty() &&
      (settings.analysis == Analysis::Modes || settings.analysis == Analysis::Buckling)) {
    throw Error("Modes and Buckling have no contact, so they cannot use a Particle Wall. Put a ",
                "Particle Support in its place, or set Analysis to Equilibrium.");
  }
  if (settings.isSettled &&
      (settings.analysis == Analysis::Modes || settings.analysis == Analysis::Buckling)) {
    throw Error("Modes and Buckling have no InitialState Settled. Set it to Unstressed.");
  }
  refuseCopiesAndOutlets(model, "FEA Solver");
  refuseBulkHandling(model, "FEA Solver");
  for (std::size_t body = 0; body < seeds.size(); ++body) {
    about(text("Body ", body), [&] { requireSolid(seeds[body], settings.analysis); });
  }
  if (settings.seededModel != nullptr && settings.seededModel->isReading()) {
    transferSeeding(*settings.seededModel);
    return;
  }
  const int dimension = model.dimension;
  mostCorners = std::min(settings.memory / bytesPerCorner(dimension), 5e6);
  // Motion and soil take hundreds of solves, and smaller elements ask for more of them.
  const bool isCostly = settings.analysis == Analysis::Dynamic || hasSoil(*this);
  const double corners = isCostly ? 300 : dimension == 2 ? 2500 : 800;
  elementSize = chooseSize(settings.elementSize, seeds,
                           {"ElementSize", dimension, 1, corners, 2 * bytesPerCorner(dimension),
                            settings.memory, 1, "corner nodes", dimension == 2 ? 4.0 : 1.0});
  remesh({}, threads);
}

std::vector<int> Scene::cellsOf(int body) const {
  std::vector<int> cells;
  for (int cell = 0; cell < static_cast<int>(bodies.size()); ++cell) {
    if (bodies[cell] == body) {
      cells.push_back(cell);
    }
  }
  return cells;
}

Points Scene::centresOf(const std::vector<int>& cells) const {
  const int corners = model.dimension + 1;
  Points centres(cells.size(), Vector3::Zero());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (const int node : mesh.cells.col(cells[i]).head(corners)) {
      centres[i] += 1.0 / corners * mesh.nodes[node];
    }
  }
  return centres;
}

void Scene::forInputsOfCells(
    int body, const std::function<void(int, const materials::Inputs&)>& visit) const {
  const std::vector<int> cells = cellsOf(body);
  const Points centres = centresOf(cells);
  std::map<std::string_view, Eigen::ArrayXd> values;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto parameter = [&](const char* name) {
      const auto [entry, isNew] = values.try_emplace(name);
      if (isNew) {
        entry->second = parameterAt(seeds[body].body, name, centres);
      }
      return entry->second[static_cast<Eigen::Index>(i)];
    };
    about(text("Body ", body), [&] {
      visit(cells[i], {parameter, model.dimension, seeds[body].body.planeState, 0});
    });
  }
}

bool Scene::hasMadeMesh() const {
  return std::any_of(sizes.begin(), sizes.end(), [](const NodeSizes& at) { return at.given > 0; });
}

std::vector<int> Scene::joinedBodies() const {
  DisjointSets sets(seeds.size());
  for (const std::vector<int>& tie : ties) {
    for (const int node : tie) {
      sets.join(nodeBodies[node], nodeBodies[tie.front()]);
    }
  }
  std::vector<int> firsts(seeds.size());
  for (int body = 0; body < static_cast<int>(firsts.size()); ++body) {
    firsts[body] = sets.find(body);
  }
  return firsts;
}

void Scene::transferSeeding(const Archive& archive) {
  archive.shared("Mesh")("ElementSize", elementSize);
  archive.rows("Nodes")("Position", mesh.nodes);
  nodeBodies.resize(mesh.nodes.size());
  archive.rows("Nodes").fixed("Body", nodeBodies);
  archive.rows("Ties").nested("Node", ties);
  const Table cells = archive.rows("Cells");
  cells("Body", bodies);
  moduli.resize(bodies.size());
  densities.resize(bodies.size());
  cells.fixed("", moduli);
  cells.fixed("Density", densities);
  mesh.cells.resize(model.dimension == 2 ? 6 : 10, static_cast<Eigen::Index>(bodies.size()));
  archive.rows("CellNodes").fixed("Node", mesh.cells);
  archive.shared("Warnings")("Text", warnings);

  requireAllWithin(nodeBodies, seeds.size());
  requireAllWithin(bodies, seeds.size());
  requireFit(!bodies.empty() && mesh.cells.minCoeff() >= 0);
  requireWithin(mesh.cells.maxCoeff(), mesh.nodes.size());
  for (const std::vector<int>& tie : ties) {
    requireFit(!tie.empty());
    requireAllWithin(tie, mesh.nodes.size());
  }
}

LabelledMesh Scene::meshOfGroup(const std::vector<int>& group, const SizeField& refinement,
                                int threads) {
  const int first = group.front();
  const int dimension = model.dimension;
  const Shape& shape = model.bodies[first].shape;
  SimplexMesh given =
      group.size() == 1 && keepsOwnMeshes_ && shape.mesh ? shape.mesh() : SimplexMesh();
  if (given.cells.size() > 0 && !hasCracks(given, dimension)) {
    LabelledMesh own = ownMesh(std::move(given), first, dimension, mostCorners, threads);
    if (own.mesh.cells.cols() < fewElements) {
      warnings.push_back(text("Body ", first, " is solved on its own mesh of only ",
                              own.mesh.cells.cols(),
                              " elements. Set ElementSize to mesh it anew."));
    }
    if (model.seedingRules == SeedingRules::Current) {
      openSlits(own, shape.cracks, seeds, dimension);
    }
    return own;
  }
  const Domain domain(model, seeds, group, elementSize, refinement);
  LabelledMesh made = meshOf(domain, mostCorners, threads);
  if (made.flaws > 0) {
    warnings.push_back(text("The mesh of body ", first, " cuts across fine detail in ", made.flaws,
                            " places. Look at it, and lower ElementSize from ", elementSize,
                            " if they matter."));
  }
  openSlits(made, domain.slits(), seeds, dimension);
  return made;
}

void Scene::remesh(const SizeField& refinement, int threads) {
  mesh = {};
  nodeBodies.clear();
  ties.clear();
  bodies.clear();
  moduli.clear();
  densities.clear();
  warnings.clear();
  sizes.clear();
  groups.resize(seeds.size());
  for (const std::vector<int>& group :
       bondedGroups(seeds.size(), seamsOf(seeds, elementSize, warnings, true))) {
    const LabelledMesh source = about(text("Body ", group.front()),
                                      [&] { return meshOfGroup(group, refinement, threads); });
    Ties copies(source.mesh.nodes.size());
    for (const int body : group) {
      groups[body] = group.front();
      about(text("Body ", body), [&] { append(source, body, copies, *this); });
    }
    std::copy_if(copies.begin(), copies.end(), std::back_inserter(ties),
                 [](const std::vector<int>& tie) { return tie.size() > 1; });
  }
}

}  // namespace pm::fea
