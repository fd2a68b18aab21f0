#include "Core/FEA/Constraints.h"

#include <map>
#include <set>

#include "Core/FEA/Elements/Element.h"
#include "Core/FEA/Mesh/Topology.h"
#include "Core/Model/Error.h"
#include "Core/Seeding/SurfacePatches.h"

namespace pm::fea {
namespace {

// Barycentric coordinates on a face, and then the weight.
using Rule = std::vector<Eigen::Vector4d>;

// Gauss's 3 points on a side, and Dunavant's 6 on a triangle.
Rule exactRule(int dimension) {
  if (dimension == 2) {
    const double end = (1 - std::sqrt(0.6)) / 2;
    return {{end, 1 - end, 0, 5.0 / 18}, {0.5, 0.5, 0, 8.0 / 18}, {1 - end, end, 0, 5.0 / 18}};
  }
  Rule rule;
  for (const auto& [far, weight] : {std::pair(0.445948490915965, 0.223381589678011),
                                    std::pair(0.091576213509771, 0.109951743655322)}) {
    for (int corner = 0; corner < 3; ++corner) {
      rule.emplace_back(far, far, far, weight)[corner] = 1 - 2 * far;
    }
  }
  return rule;
}

// For a face that a region's border crosses.
Rule fineRule(int dimension) {
  constexpr int count = 89;
  Rule rule;
  for (int i = 0; i < count; ++i) {
    const Eigen::Vector2d square = spreadPoint(i, count);
    const double first = dimension == 2 ? square.x() : 1 - std::sqrt(square.x());
    const double third = dimension == 2 ? 0 : (1 - first) * square.y();
    rule.emplace_back(first, 1 - first - third, third, 1.0 / count);
  }
  return rule;
}

template <int D>
class Placer {
 public:
  explicit Placer(const Scene& scene)
      : scene_(scene), mesh_(scene.mesh), faces_(boundaryFaces(mesh_.cells, scene.bodies, D)) {}

  // Those in the regions; for a region too small to have one, those nearest to it.
  std::vector<int> nodesIn(const std::vector<Target>& targets) const {
    std::vector<int> nodes;
    for (const Target& target : targets) {
      const std::size_t before = nodes.size();
      Points own;
      const int first = static_cast<int>(
          std::find(scene_.nodeBodies.begin(), scene_.nodeBodies.end(), target.body) -
          scene_.nodeBodies.begin());
      for (int node = first;
           node < static_cast<int>(mesh_.nodes.size()) && scene_.nodeBodies[node] == target.body;
           ++node) {
        own.push_back(mesh_.nodes[node]);
        if (holds(target, own.back())) {
          nodes.push_back(node);
        }
      }
      if (nodes.size() == before) {
        const Seed& seed = scene_.seeds[target.body];
        const BoxTree tree(own);
        for (const SurfacePatch& patch :
             surfaceIn(*seed.solid, target.region, seed.body.shape.rounding, scene_.elementSize)) {
          nodes.push_back(first + tree.nearest(patch.centre, 1).front().item);
        }
      }
    }
    if (nodes.empty()) {
      throw Error(
          "Its Region selects nothing. Move or enlarge it until it touches the body, or lower "
          "ElementSize.");
    }
    return nodes;
  }

  std::vector<Push> pushesOf(const Load& load) const {
    Shares shares;
    for (const SurfacePoint& point : surfaceUnder(load)) {
      spread(Element<D>(mesh_, point.face.cell), point.place,
             {point.area.norm(), -point.pressure * point.area}, shares);
    }
    if (load.type == LoadType::Pressure && shares.empty()) {
      throw Error(
          "Pressure needs a face, and its Region holds none. Move the Region onto a face, or use "
          "Type Force.");
    }
    if (shares.empty()) {
      for (const Target& target : load.targets) {
        addVolume(target, !load.actsOnSurface(), shares);
      }
    }
    if (shares.empty() && !load.actsOnSurface()) {
      throw Error(
          "Its Region selects nothing. Enlarge it until it holds part of the body, or lower "
          "ElementSize.");
    }
    if (shares.empty()) {
      for (const int node : nodesIn(load.targets)) {
        shares[node].amount += 1;
      }
    }
    double total = 0;
    for (const auto& entry : shares) {
      total += entry.second.amount;
    }
    std::vector<Push> pushes;
    for (const auto& [node, share] : shares) {
      pushes.push_back({node,
                        load.type == LoadType::Pressure
                            ? share.pressureForce
                            : Vector3(share.amount / total * load.force),
                        share.amount});
    }
    return pushes;
  }

  // Each point of the quadrature becomes a small facet around it, whose pressure is raised so that
  // it bears that point's force. So the nodes get the same shares as they do at rest.
  void addFollowers(int loadIndex, PressedSurface& pressed) const {
    constexpr double reach = 0.01;
    for (const auto& [face, place, area, pressure, share] :
         surfaceUnder(scene_.model.loads[loadIndex])) {
      if (pressure == 0) {
        continue;
      }
      const Element<D> element(mesh_, face.cell);
      const Place middle = (Place::Ones() - Place::Unit(face.opposite)) / D;
      const int first = static_cast<int>(pressed.corners.size());
      for (int i = 0; i < D; ++i) {
        const Place at = place + reach * (Place::Unit((face.opposite + 1 + i) % (D + 1)) - middle);
        const auto shape = Element<D>::shapeAt(at);
        pressed.corners.push_back(element.positionAt(at));
        auto& shares = pressed.shares.emplace_back();
        for (int node = 0; node < Element<D>::nodeCount; ++node) {
          if (shape[node] != 0) {
            shares.push_back({element.node(node), shape[node]});
          }
        }
      }
      const int last = first + D - 1;
      const Vector3 own = areaVector(
          {pressed.corners[first], pressed.corners[first + 1], pressed.corners[last]}, D);
      // A facet that faces inwards takes the pressure with the other sign.
      pressed.faces.push_back(
          {{first, first + 1, last}, pressure * area.dot(own) / own.squaredNorm(), loadIndex});
    }
  }

  std::vector<FacePressure> pressuresOf(const Load& load) const {
    std::map<std::pair<int, int>, double> means;
    for (const SurfacePoint& point : surfaceUnder(load)) {
      means[{point.face.cell, point.face.opposite}] += point.share * point.pressure;
    }
    std::vector<FacePressure> all;
    all.reserve(means.size());
    for (const auto& [face, pressure] : means) {
      all.push_back({{face.first, face.second}, pressure});
    }
    return all;
  }

 private:
  using Place = typename Element<D>::Place;

  // A node's part of the area, volume or mass, and of the force of a pressure.
  struct Share {
    double amount = 0;
    Vector3 pressureForce = Vector3::Zero();
  };

  // Of the quadrature over a loaded face.
  struct SurfacePoint {
    Face face;
    Place place;
    Vector3 area;  // Outward.
    double pressure;
    double share;  // Of the face.
  };
  using Shares = std::map<int, Share>;

  bool holds(const Target& target, const Vector3& point) const {
    return target.region(point) <= scene_.model.bodies[target.body].shape.rounding;
  }

  static void spread(const Element<D>& element, const Place& place, const Share& share,
                     Shares& shares) {
    const auto shape = Element<D>::shapeAt(place);
    for (int i = 0; i < Element<D>::nodeCount; ++i) {
      if (shape[i] != 0) {
        shares[element.node(i)].amount += shape[i] * share.amount;
        shares[element.node(i)].pressureForce += shape[i] * share.pressureForce;
      }
    }
  }

  std::vector<SurfacePoint> surfaceUnder(const Load& load) const {
    std::vector<SurfacePoint> all;
    for (const Target& target : load.actsOnSurface() ? load.targets : std::vector<Target>()) {
      const std::vector<SurfacePoint> points = surfaceOf(target);
      const Body& body = scene_.model.bodies[target.body];
      const auto count = static_cast<Eigen::Index>(points.size());
      Eigen::RowVectorXd pressures = Eigen::RowVectorXd::Constant(count, load.pressure);
      if (load.type == LoadType::Pressure && body.fields.count("Pressure") != 0 && count > 0) {
        Points places(points.size());
        std::transform(points.begin(), points.end(), places.begin(),
                       [&](const SurfacePoint& point) {
                         return Element<D>(mesh_, point.face.cell).positionAt(point.place);
                       });
        pressures = sampleField(body, "Pressure", places, 1);
      }
      for (Eigen::Index i = 0; i < count; ++i) {
        all.emplace_back(points[i]).pressure = pressures[i];
      }
    }
    return all;
  }

  std::vector<SurfacePoint> surfaceOf(const Target& target) const {
    std::vector<SurfacePoint> points;
    const Rule exact = exactRule(D);
    const Rule fine = fineRule(D);
    for (const Face& face : faces_) {
      if (scene_.bodies[face.cell] != target.body) {
        continue;
      }
      const Element<D> element(mesh_, face.cell);
      const Vector3& corner = mesh_.nodes[element.node((face.opposite + 1) % (D + 1))];
      bool isWhole = true;
      double size = 0;
      for (int i = 0; i < Element<D>::nodeCount; ++i) {
        if (Element<D>::placeOf(i)[face.opposite] == 0) {
          isWhole = isWhole && holds(target, mesh_.nodes[element.node(i)]);
          size = std::max(size, (mesh_.nodes[element.node(i)] - corner).norm());
        }
      }
      if (!isWhole && target.region(corner) > size) {
        continue;
      }
      for (const Eigen::Vector4d& point : isWhole ? exact : fine) {
        Place place = Place::Zero();
        for (int i = 0; i < D; ++i) {
          place[(face.opposite + 1 + i) % (D + 1)] = point[i];
        }
        if (isWhole || holds(target, element.positionAt(place))) {
          Vector3 area = Vector3::Zero();
          area.head<D>() = point.w() * scene_.depthAt(face.cell, element.positionAt(place)) *
                           element.at(place).faces.col(face.opposite);
          points.push_back({face, place, area, 0, point.w()});
        }
      }
    }
    return points;
  }

  void addVolume(const Target& target, bool byMass, Shares& shares) const {
    for (int cell = 0; cell < mesh_.cells.cols(); ++cell) {
      const Element<D> element(mesh_, cell);
      for (int point = 0; point <= D && scene_.bodies[cell] == target.body; ++point) {
        const Place place = Element<D>::gaussPoint(point);
        if (holds(target, element.positionAt(place))) {
          const double volume =
              scene_.depthAt(cell, element.positionAt(place)) * element.at(place).volume / (D + 1);
          spread(element, place, {byMass ? scene_.densities[cell] * volume : volume}, shares);
        }
      }
    }
  }

  const Scene& scene_;
  const SimplexMesh& mesh_;
  std::vector<Face> faces_;
};

template <int D>
NodalConstraints place(const Scene& scene, bool pressureFollows) {
  const Placer<D> placer(scene);
  NodalConstraints constraints(
      scene.model, scene.ties,
      [&](const Support& support) { return placer.nodesIn(support.targets); },
      [&](const Load& load) { return placer.pushesOf(load); });
  for (int load = 0; pressureFollows && load < static_cast<int>(scene.model.loads.size()); ++load) {
    if (scene.model.loads[load].type == LoadType::Pressure) {
      placer.addFollowers(load, constraints.pressed);
    }
  }
  constraints.pressed.isRing = scene.model.isAxisymmetric();
  return constraints;
}

}  // namespace

std::vector<int> freeCellsOf(const SimplexMesh& mesh, const std::vector<Hold>& holds,
                             int dimension) {
  std::vector<int> heldAxes(mesh.nodes.size());
  for (const Hold& hold : holds) {
    ++heldAxes[hold.particle];
  }
  std::vector<int> cells;
  for (int cell = 0; cell < mesh.cells.cols(); ++cell) {
    const auto nodes = mesh.cells.col(cell);
    if (std::any_of(nodes.begin(), nodes.end(),
                    [&](int node) { return heldAxes[node] < dimension; })) {
      cells.push_back(cell);
    }
  }
  return cells;
}

NodalConstraints constraintsOf(const Scene& scene, bool pressureFollows) {
  return scene.model.dimension == 2 ? place<2>(scene, pressureFollows)
                                    : place<3>(scene, pressureFollows);
}

std::vector<FacePressure> facePressuresOf(const Scene& scene, const Load& load) {
  return scene.model.dimension == 2 ? Placer<2>(scene).pressuresOf(load)
                                    : Placer<3>(scene).pressuresOf(load);
}

ConcentratedNodes concentratedNodesOf(const Scene& scene, const NodalConstraints& constraints) {
  std::map<int, std::set<int>> actions;
  for (const Hold& hold : constraints.holds) {
    actions[hold.support].insert(hold.particle);
  }
  for (const Push& push : constraints.pushes) {
    actions[-1 - push.load].insert(push.particle);
  }
  const int dimension = scene.model.dimension;
  const auto cells = scene.mesh.cells.colwise();
  ConcentratedNodes found;
  for (const auto& action : actions) {
    const std::set<int>& nodes = action.second;
    const auto hasFace = [&](const auto& cell) {
      return std::count_if(cell.begin(), cell.end(),
                           [&](int node) { return nodes.count(node) != 0; }) >= 3 * (dimension - 1);
    };
    if (std::none_of(cells.begin(), cells.end(), hasFace)) {
      std::vector<int>& list = action.first < 0 ? found.loaded : found.held;
      list.insert(list.end(), nodes.begin(), nodes.end());
    }
  }
  return found;
}

}  // namespace pm::fea
