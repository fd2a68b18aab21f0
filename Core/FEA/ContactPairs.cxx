#include "Core/FEA/ContactPairs.h"

#include <map>

#include "Core/Math/DisjointSets.h"
#include "Core/Platform/Threads.h"
#include "Core/Seeding/FacetCuts.h"

namespace pm::fea {
namespace {

using Piece = std::array<int, 3>;

// The flat pieces between a face's nodes.
const std::vector<Piece>& piecesIn(int dimension) {
  static const std::vector<Piece> all[] = {{{0, 2, 2}, {2, 1, 1}},
                                           {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}}};
  return all[dimension - 2];
}

std::vector<Facet> piecesOf(const std::vector<OuterFace>& faces, const Points& positions) {
  std::vector<Facet> pieces;
  for (const OuterFace& face : faces) {
    for (const auto& [a, b, c] : piecesIn(face.dimension)) {
      pieces.push_back(
          {positions[face.nodes[a]], positions[face.nodes[b]], positions[face.nodes[c]]});
    }
  }
  return pieces;
}

Vector3 placeIn(const OuterFace& face, const Piece& piece, const Vector3& shares) {
  return shares[0] * face.placeOf(piece[0]) + shares[1] * face.placeOf(piece[1]) +
         shares[2] * face.placeOf(piece[2]);
}

// Gauss's points of equal weight, in a piece or in each quarter of it.
Points quadratureOf(int dimension, bool inQuarters) {
  const double far = dimension == 2 ? (1 - 1 / std::sqrt(3.0)) / 2 : 1.0 / 6;
  Points rule;
  for (int near = 0; near < dimension; ++near) {
    Vector3 shares(far, far, dimension == 2 ? 0 : far);
    shares[near] = 1 - (dimension - 1) * far;
    rule.push_back(inQuarters ? Vector3((Vector3::Ones() - shares) / 2) : shares);
    for (int corner = 0; corner < 3 && inQuarters; ++corner) {
      rule.emplace_back((Vector3::Unit(corner) + shares) / 2);
    }
  }
  return rule;
}

struct Crossing {
  double distance;
  Vector3 shares;
  Vector3 normal;
};

// Of a line that does not just graze the facet.
std::optional<Crossing> crossingOf(const Facet& facet, const Vector3& from, const Vector3& along,
                                   int dimension) {
  constexpr double leastCosine = 0.1;
  const Vector3 normal = areaVector(facet, dimension).normalized();
  if (std::abs(normal.dot(along)) < leastCosine) {
    return std::nullopt;
  }
  Matrix3 ways;
  ways << facet[1] - facet[0], dimension == 2 ? Vector3::UnitZ() : Vector3(facet[2] - facet[0]),
      -along;
  const Vector3 found = ways.inverse() * (from - facet[0]);
  const Vector3 shares(1 - found[0] - found[1], found[0], found[1]);
  return shares.minCoeff() > -1e-9 ? std::optional(Crossing{found[2], shares, normal})
                                   : std::nullopt;
}

Box boxAround(const Vector3& from, const Vector3& along, double behind, double ahead) {
  return widened(Box(from - behind * along).extend(from + ahead * along), 1e-9 * ahead);
}

void addShare(std::vector<Share>& shares, int node, double weight) {
  const auto found = std::find_if(shares.begin(), shares.end(),
                                  [&](const Share& share) { return share.particle == node; });
  (found == shares.end() ? shares.emplace_back(Share{node, 0}) : *found).weight += weight;
}

}  // namespace

struct ContactPairs::Shape {
  Points positions;
  Points committed;
  std::vector<Facet> pieces;  // These two only if there are several bodies.
  std::optional<BoxTree> tree;
  double longestMove = 0;
};

struct ContactPairs::Ray {
  const OuterFace& face;
  Vector3 place;
  Vector3 from;
  Vector3 along;
  Vector3 committed;
  double ahead;

  // At small strain a point must not slide off the edge of a wall.
  Ray withoutSliding(const OuterFace::Point& rest) const {
    const Vector3 normal = rest.area.normalized();
    const auto onNormal = [&](const Vector3& at) -> Vector3 {
      return rest.position + (at - rest.position).dot(normal) * normal;
    };
    return {face, place, onNormal(from), normal, onNormal(committed), ahead};
  }
};

struct ContactPairs::Hit {
  double distance = HUGE_VAL;
  int other = -1;
  double gap = 0;
  Vector3 normal = Vector3::Zero();
  Vector3 wallMove = Vector3::Zero();
  const OuterFace* otherFace = nullptr;
  Eigen::Matrix<double, 6, 1> otherShape = Eigen::Matrix<double, 6, 1>::Zero();
  std::array<Share, 3> otherNodes = {};

  Eigen::Matrix<double, 6, 1> shape = Eigen::Matrix<double, 6, 1>::Zero();
  std::array<Share, 3> areas = {};  // By node.
};

ContactPairs::ContactPairs(const Scene& scene, bool isLinear, int threads)
    : scene_(scene),
      dimension_(scene.model.dimension),
      isLinear_(isLinear),
      faces_(outerFacesOf(scene)),
      restPieces_(piecesOf(faces_, scene.mesh.nodes)),
      restTree_(restPieces_) {
  const std::vector<int> groups = scene.joinedBodies();
  std::vector<Eigen::Vector2d> sums(groups.size(), Eigen::Vector2d::Zero());
  for (const OuterFace& face : faces_) {
    sums[groups[face.body]] += Eigen::Vector2d(face.size, 1);
  }
  const auto keyOf = [&](int group) { return std::pair(sums[group][0] / sums[group][1], group); };
  for (const int group : groups) {
    ranks_.push_back(static_cast<int>(std::count_if(
        groups.begin(), groups.end(), [&](int other) { return keyOf(other) < keyOf(group); })));
  }
  for (const Wall& wall : scene.model.walls) {
    for (std::size_t body = 0; body < groups.size(); ++body) {
      const Solid& solid = *scene.seeds[body].solid;
      const double depth = 0.01 * sums[groups[body]][0] / sums[groups[body]][1];
      if (anyCross(wall.facets, solid.boundary(), solid.tree(), dimension_, depth, threads)) {
        throw Error("Wall ", wallTrees_.size(), " passes through body ", body,
                    ". Move it so that it at most touches the body.");
      }
    }
    wallTrees_.emplace_back(wall.facets);
  }
}

double ContactPairs::frictionBetween(int body, int other) const {
  const auto frictionOf = [&](int index) {
    const auto& parameters = scene_.model.bodies[index].material.parameters;
    const auto found = parameters.find(materials::friction.name);
    return found != parameters.end() ? found->second : materials::friction.defaultValue;
  };
  return std::min(frictionOf(body), frictionOf(other));
}

// The penetration is then about a fiftieth of what the element itself gives way.
double ContactPairs::stiffnessOf(const OuterFace& face) const {
  return 150 * scene_.moduli[face.face.cell].mu / face.size;
}

ContactPairs::Shape ContactPairs::shapeAt(const statics::ContactSearch& search) const {
  Shape shape{scene_.mesh.nodes, scene_.mesh.nodes, {}, {}};
  for (std::size_t node = 0; node < shape.positions.size(); ++node) {
    shape.positions[node] += search.displacements[node];
    shape.committed[node] += search.committed[node];
    shape.longestMove =
        std::max(shape.longestMove, (search.displacements[node] - search.committed[node]).norm());
  }
  if (*std::max_element(ranks_.begin(), ranks_.end()) > 0) {
    shape.pieces = piecesOf(faces_, shape.positions);
    shape.tree.emplace(shape.pieces);
  }
  return shape;
}

// What lies behind a point has either been run into, or is at the body's far side.
bool ContactPairs::wasInFront(const Ray& ray, double gap) const {
  constexpr double shareOfThickness = 0.3;
  if (gap > -1e-4 * ray.face.size) {
    return true;
  }
  const OuterFace::Point rest = ray.face.at(ray.place, scene_.mesh.nodes);
  const Vector3 inward = -rest.area.normalized();
  const double needed = -gap / shareOfThickness;
  const std::vector<int> near = restTree_.overlapping(boxAround(rest.position, inward, 0, needed));
  return std::none_of(near.begin(), near.end(), [&](int piece) {
    const auto exit = crossingOf(restPieces_[piece], rest.position, inward, dimension_);
    return exit && exit->normal.dot(inward) > 0 && exit->distance > 0 && exit->distance < needed;
  });
}

void ContactPairs::castAtWall(int wall, const Ray& ray, const statics::ContactSearch& search,
                              Hit& nearest) const {
  const Eigen::Isometry3d& pose = search.poses[wall];
  const Vector3 from = pose.inverse() * ray.from;
  const Vector3 along = pose.linear().transpose() * ray.along;
  const Vector3 committed = search.committedPoses[wall].inverse() * ray.committed;
  const double behind = 2 * (from - committed).norm() + ray.face.size / 2;
  for (const int index : wallTrees_[wall].overlapping(boxAround(from, along, behind, ray.ahead))) {
    const auto crossing =
        crossingOf(scene_.model.walls[wall].facets[index], from, along, dimension_);
    if (!crossing || crossing->distance < -behind ||
        crossing->distance > std::min(ray.ahead, nearest.distance)) {
      continue;
    }
    const Vector3 normal = std::copysign(1.0, -crossing->normal.dot(along)) * crossing->normal;
    const Vector3 place = from + crossing->distance * along;
    // A mound beside a punch looks back through itself at the punch's side.
    constexpr double deepestSinking = 0.1;
    const double lastGap = (committed - place).dot(normal);
    if (crossing->distance >= 0 ||
        (lastGap > -deepestSinking * ray.face.size && wasInFront(ray, lastGap))) {
      nearest = {crossing->distance, wall, (from - place).dot(normal), pose.linear() * normal,
                 pose * place - search.committedPoses[wall] * place};
    }
  }
}

void ContactPairs::castAtBodies(const Ray& ray, const Shape& shape, Hit& nearest) const {
  const std::vector<Piece>& pieces = piecesIn(dimension_);
  const double behind = 2 * shape.longestMove + ray.face.size / 2;
  for (const int index :
       shape.tree->overlapping(boxAround(ray.from, ray.along, behind, ray.ahead))) {
    const OuterFace& other = faces_[index / pieces.size()];
    const auto crossing = castsRaysAt(ray.face.body, other.body)
                              ? crossingOf(shape.pieces[index], ray.from, ray.along, dimension_)
                              : std::nullopt;
    if (!crossing || crossing->normal.dot(ray.along) > 0 || crossing->distance < -behind ||
        crossing->distance > std::min(ray.ahead, nearest.distance)) {
      continue;
    }
    // From the flat piece to the curved face.
    const Piece& piece = pieces[index % pieces.size()];
    Vector3 place = placeIn(other, piece, crossing->shares);
    OuterFace::Point point = other.at(place, shape.positions);
    for (int iteration = 0; iteration < 2; ++iteration) {
      Matrix3 ways;
      ways << point.tangents, -ray.along;
      const Vector3 change =
          (ways.inverse() * (ray.from - point.position)).cwiseMax(-0.2).cwiseMin(0.2);
      place += Vector3(-change[0] - change[1], change[0], change[1]);
      point = other.at(place, shape.positions);
    }
    const OuterFace::Point before = other.at(place, shape.committed);
    if (crossing->distance >= 0 ||
        wasInFront(ray, (ray.committed - before.position).dot(before.area.normalized()))) {
      const Vector3 normal = point.area.normalized();
      nearest = {crossing->distance,
                 static_cast<int>(wallTrees_.size()) + other.body,
                 (ray.from - point.position).dot(normal),
                 normal,
                 Vector3::Zero(),
                 &other,
                 point.shape};
      for (int i = 0; i < 3; ++i) {
        nearest.otherNodes[i] = {other.nodes[piece[i]], crossing->shares[i]};
      }
    }
  }
}

std::vector<ContactPairs::Hit> ContactPairs::hitsFrom(int index, const Shape& shape,
                                                      const statics::ContactSearch& search) const {
  const OuterFace& face = faces_[index];
  const std::vector<Piece>& pieces = piecesIn(dimension_);
  const bool meetsBodies = ranks_[face.body] < *std::max_element(ranks_.begin(), ranks_.end());
  // Another mesh's shape functions bend within a piece.
  const Points rule = quadratureOf(dimension_, meetsBodies && dimension_ == 3);
  std::vector<Hit> hits;
  for (const Piece& piece : pieces) {
    for (const Vector3& shares : rule) {
      const Vector3 place = placeIn(face, piece, shares);
      const OuterFace::Point point = face.at(place, shape.positions);
      const Ray ray{face,
                    place,
                    point.position,
                    point.area.normalized(),
                    face.at(place, shape.committed).position,
                    std::max(search.reach, face.size)};
      Hit hit;
      const Ray atWalls = isLinear_ ? ray.withoutSliding(face.at(place, scene_.mesh.nodes)) : ray;
      for (int wall = 0; wall < static_cast<int>(wallTrees_.size()); ++wall) {
        castAtWall(wall, atWalls, search, hit);
      }
      hit.gap += (ray.from - atWalls.from).dot(hit.normal);
      if (meetsBodies) {
        castAtBodies(ray, shape, hit);
      }
      if (hit.other >= 0) {
        const OuterFace::Point measured = isLinear_ ? face.at(place, scene_.mesh.nodes) : point;
        const double area = scene_.depthAt(face.face.cell, measured.position) *
                            measured.area.norm() / static_cast<double>(rule.size() * pieces.size());
        hit.shape = point.shape;
        for (int i = 0; i < 3; ++i) {
          hit.areas[i] = {face.nodes[piece[i]], shares[i] * area};
        }
        hits.push_back(hit);
      }
    }
  }
  return hits;
}

std::vector<statics::ContactPoint> ContactPairs::find(const statics::ContactSearch& search) const {
  const Shape shape = shapeAt(search);
  std::vector<std::vector<Hit>> hits(faces_.size());
  parallelForEach<16>(static_cast<int>(faces_.size()), search.threads,
                      [&](int face) { hits[face] = hitsFrom(face, shape, search); });

  // Sums by area at first.
  std::map<std::pair<int, int>, statics::ContactPoint> sums;
  const auto sideFacing = [&](int node, const Hit& hit) {
    constexpr double leastCosine = 0.8;
    for (int side = hit.other;; side += static_cast<int>(wallTrees_.size() + ranks_.size())) {
      const auto found = sums.find({node, side});
      if (found == sums.end() || found->second.normal.normalized().dot(hit.normal) > leastCosine) {
        return side;
      }
    }
  };
  std::vector<double> covered(scene_.mesh.nodes.size());
  for (std::size_t index = 0; index < faces_.size(); ++index) {
    const OuterFace& face = faces_[index];
    for (const Hit& hit : hits[index]) {
      const OuterFace* other = hit.otherFace;
      const Wall* wall = other == nullptr ? &scene_.model.walls[hit.other] : nullptr;
      for (int corner = 0; corner < dimension_; ++corner) {
        const auto [node, area] = hit.areas[corner];
        const int side = sideFacing(node, hit);
        statics::ContactPoint& sum =
            sums.try_emplace(
                    {node, side},
                    statics::ContactPoint{
                        node,
                        side,
                        {},
                        {},
                        Vector3::Zero(),
                        0,
                        Vector3::Zero(),
                        0,
                        0,
                        0,
                        wall != nullptr ? wall->friction : frictionBetween(face.body, other->body),
                        wall != nullptr && wall->sticky})
                .first->second;
        sum.area += area;
        sum.normal += area * hit.normal;
        sum.offset += area * hit.gap;
        sum.unslipped += area * hit.wallMove;
        sum.size += area * face.size;
        sum.stiffness +=
            area * std::min(stiffnessOf(face), other != nullptr ? stiffnessOf(*other) : HUGE_VAL);
        for (int i = 0; i < face.nodeCount(); ++i) {
          addShare(sum.shares, face.nodes[i], area * hit.shape[i]);
          if (other != nullptr) {
            addShare(sum.shares, other->nodes[i], -area * hit.otherShape[i]);
          }
        }
        for (int i = 0; other != nullptr && i < dimension_; ++i) {
          const double part = area * std::max(hit.otherNodes[i].weight, 1e-12);
          addShare(sum.shownOn, hit.otherNodes[i].particle, part);
          covered[hit.otherNodes[i].particle] += part;
        }
      }
    }
  }

  std::vector<statics::ContactPoint> points;
  points.reserve(sums.size());
  for (auto& entry : sums) {
    statics::ContactPoint& point = points.emplace_back(std::move(entry.second));
    point.normal.normalize();
    for (double* mean : {&point.offset, &point.size, &point.stiffness}) {
      *mean /= point.area;
    }
    point.unslipped /= point.area;
    for (auto& [node, weight] : point.shares) {
      weight /= point.area;
      point.offset -= weight * point.normal.dot(search.displacements[node]);
      point.unslipped += weight * search.committed[node];
    }
    for (auto& [node, weight] : point.shownOn) {
      weight /= covered[node];
    }
    point.shownOn.push_back({point.node, 1});
  }
  return points;
}

std::vector<double> ContactPairs::sizesFor(const Eigen::MatrixXd& pressures) const {
  const double facesAcross = dimension_ == 2 ? 14 : 8;
  DisjointSets patches(scene_.mesh.nodes.size());
  std::vector<std::pair<const OuterFace*, double>> pressed;
  for (const OuterFace& face : faces_) {
    const int* const end = face.nodes.data() + face.nodeCount();
    const auto count =
        std::count_if(face.nodes.data(), end, [&](int node) { return pressures(node) > 0; });
    if (count > 0) {
      pressed.emplace_back(&face, std::pow(face.size, dimension_ - 1) *
                                      (dimension_ == 2 ? 1 : 0.43) * static_cast<double>(count) /
                                      face.nodeCount());
      std::for_each(face.nodes.data(), end, [&](int node) { patches.join(node, face.nodes[0]); });
    }
  }
  std::map<int, double> areas;
  for (const auto& [face, area] : pressed) {
    areas[patches.find(face->nodes[0])] += area;
  }
  std::vector<double> sizes(scene_.mesh.nodes.size(), HUGE_VAL);
  for (const auto& entry : pressed) {
    const double area = areas[patches.find(entry.first->nodes[0])];
    for (int i = 0; i < dimension_; ++i) {
      sizes[entry.first->nodes[i]] =
          (dimension_ == 2 ? area : std::sqrt(4 * area / M_PI)) / facesAcross;
    }
  }
  return sizes;
}

}  // namespace pm::fea
