#include "Core/Seeding/BodyOverlap.h"

#include <algorithm>

#include "Core/Model/Error.h"
#include "Core/Seeding/Ball.h"
#include "Core/Seeding/FacetCuts.h"
#include "Core/Seeding/Trimming.h"

namespace pm {
namespace {

// The room that a body takes at the start, before it gives way to any other.
class Occupant {
 public:
  Occupant(const Body& body, int dimension, Grains grains, SeedingRules rules)
      : seed_(body, dimension), dimension_(dimension), bounds_(boundsOf(body.shape)) {
    seed_.rules = rules;
    const bool isRigid = seed_.type().isRigid();
    if (seed_.solid) {
      ball_ = grains == Grains::AreSpheres && isRigid ? ballOf(seed_) : std::nullopt;
      bounds_ = ball_ ? widened(Box(ball_->centre), ball_->radius) : bounds_;
      return;
    }
    areRound_ = grains == Grains::AreSpheres && (isRigid || seed_.type().hasGrains());
    radii_ = areRound_ ? seed_.grainRadii(points(), 0) : seed_.halfWidthsOfPoints(dimension);
    bounds_ = widened(bounds_, radii_.maxCoeff());
  }

  const Box& bounds() const { return bounds_; }

  const InteriorPointer& interior() {
    if (!interior_) {
      interior_ =
          !seed_.solid ? unionOf(points(), {radii_.begin(), radii_.end()}, areRound_)
          : ball_ || !shape().interior
              ? unionOf({{ball_ ? facetsOf(*ball_, dimension_) : shape().boundary}}, dimension_)
              : shape().interior;
    }
    return interior_;
  }

  // Whether it takes more of the solid than a touch would.
  bool cutsInto(const Occupant& other, int threads) {
    const Solid& solid = *other.seed_.solid;
    const double depth = depthBetween(other);
    if (!seed_.solid) {
      for (int i = 0; i < radii_.size(); ++i) {
        if (other.holds(points()[i], depth) ||
            (areRound_ && solid.hasFacetWithin(points()[i], radii_[i] - depth))) {
          return true;
        }
      }
      return false;
    }
    const std::vector<Facet> facets = interior()->facets();
    constexpr std::size_t mostProbes = 4000;
    const Box shared = bounds_.intersection(solid.bounds());
    const auto reachIn = [&](std::vector<Facet> some) {
      const auto isApart = [&](const Facet& facet) { return !shared.intersects(boundsOf(facet)); };
      some.erase(std::remove_if(some.begin(), some.end(), isApart), some.end());
      const Points places = placesBeside(some, dimension_, depth, mostProbes);
      return std::any_of(places.begin(), places.end(), [&](const Vector3& place) {
        return other.holds(place, depth / 2) && holds(place, depth / 2);
      });
    };
    return reachIn(facets) || reachIn(solid.boundary()) ||
           anyCross(facets, solid.boundary(), solid.tree(), dimension_, depth, threads);
  }

  // The points of another body whose place it takes.
  std::vector<int> displacedOf(const Occupant& other) {
    std::vector<int> displaced;
    const double depth = depthBetween(other);
    interior();
    for (int i = 0; i < static_cast<int>(other.points().size()); ++i) {
      if (holds(other.points()[i], seed_.solid ? depth : 0)) {
        displaced.push_back(i);
      }
    }
    // The cells of scattered points are a guess, and reach into a body that only borders on them.
    if (!displaced.empty() && seed_.isScattered && !areRound_) {
      const BoxTree tree(points());
      if (std::none_of(displaced.begin(), displaced.end(),
                       [&](int i) { return surrounds(other.points()[i], tree); })) {
        displaced.clear();
      }
    }
    return displaced;
  }

 private:
  const Shape& shape() const { return seed_.body.shape; }
  const Points& points() const { return shape().points; }

  double depthBetween(const Occupant& other) const {
    const double rounding = std::max(shape().rounding, other.shape().rounding);
    return std::min(touchingDepth(rounding, bounds_), touchingDepth(rounding, other.bounds_));
  }

  bool holds(const Vector3& place, double depth) const {
    const auto contains = [&](const Vector3& at) {
      return interior_ && (ball_ || !seed_.solid) ? interior_->contains(at)
                                                  : seed_.solid->contains(at);
    };
    bool isInside = bounds_.contains(place);
    for (int axis = 0; axis < dimension_ && isInside; ++axis) {
      const Vector3 step = depth * Vector3::Unit(axis);
      isInside = contains(place + step) && contains(place - step);
    }
    return isInside;
  }

  bool surrounds(const Vector3& place, const BoxTree& tree) const {
    const std::vector<BoxTree::Neighbour> near = tree.nearest(place, 48);
    Vector3 lean = Vector3::Zero();
    for (const BoxTree::Neighbour& neighbour : near) {
      lean += (points()[neighbour.item] - place).normalized();
    }
    return lean.norm() < 0.15 * static_cast<double>(near.size());
  }

  Seed seed_;
  int dimension_;
  Box bounds_;
  std::optional<Ball> ball_;
  Eigen::ArrayXd radii_;
  bool areRound_ = false;
  InteriorPointer interior_;
};

Points without(const Points& points, std::vector<int> displaced) {
  std::sort(displaced.begin(), displaced.end());
  Points left;
  for (int i = 0; i < static_cast<int>(points.size()); ++i) {
    if (!std::binary_search(displaced.begin(), displaced.end(), i)) {
      left.push_back(points[i]);
    }
  }
  return left;
}

class Separator {
 public:
  Separator(const Model& model, Grains grains, int threads)
      : model_(model), grains_(grains), threads_(threads), occupants_(model.bodies.size()) {
    for (const Body& body : model.bodies) {
      bounds_.push_back(boundsOf(body.shape));
    }
  }

  // Nothing if the body keeps all its room.
  std::optional<Shape> remainderOf(int body) {
    const Shape& shape = model_.bodies[body].shape;
    std::vector<InteriorPointer> removed;
    std::vector<int> displaced;
    int taker = -1;
    for (int other = 0; other < static_cast<int>(bounds_.size()); ++other) {
      if (!givesWay(body, other) || !mayMeet(body, other)) {
        continue;
      }
      if (shape.isBarePoints()) {
        const std::vector<int> more = occupant(other).displacedOf(occupant(body));
        displaced.insert(displaced.end(), more.begin(), more.end());
        taker = more.empty() ? taker : other;
      } else if (occupant(other).cutsInto(occupant(body), threads_)) {
        removed.push_back(occupant(other).interior());
        taker = other;
      }
    }
    if (taker < 0) {
      return std::nullopt;
    }
    Shape rest = shape;
    if (shape.isBarePoints()) {
      rest.points = without(shape.points, std::move(displaced));
    } else {
      const InteriorPointer whole =
          shape.interior ? shape.interior : unionOf({{shape.boundary}}, model_.dimension);
      trim(rest, differenceOf(whole, std::move(removed)), bounds_[body], model_.dimension,
           threads_);
    }
    if (rest.isBarePoints() ? rest.points.empty() : !Solid(rest, model_.dimension).hasVolume()) {
      throw Error("Bodies ", body, " and ", taker, " fill the same place, and nothing is left of ",
                  "body ", body, ", since a solid or a later body takes the place. Put an ",
                  "inclusion after its matrix in Input. If they are meant as one body, chain its ",
                  "supports and loads, and connect only the last of them.");
    }
    return rest;
  }

 private:
  bool givesWay(int body, int other) const {
    const Body& own = model_.bodies[body];
    const Body& others = model_.bodies[other];
    return own.insertion.copies + others.insertion.copies == 0 &&
           std::tuple(!typeOf(own.material).flows(), own.insertion.streams, body) <
               std::tuple(!typeOf(others.material).flows(), others.insertion.streams, other);
  }

  bool mayMeet(int body, int other) {
    // Only grains and spheres reach past the bounds of their geometry.
    const Body& taker = model_.bodies[other];
    const bool reaches = taker.shape.isBarePoints() ||
                         (grains_ == Grains::AreSpheres && typeOf(taker.material).isRigid());
    const Box shared =
        bounds_[body].intersection(reaches ? occupant(other).bounds() : bounds_[other]);
    const auto wideAxes = (shared.sizes().array() > taker.shape.rounding).count();
    return !shared.isEmpty() &&
           (model_.bodies[body].shape.isBarePoints() || wideAxes >= model_.dimension);
  }

  Occupant& occupant(int body) {
    if (!occupants_[body]) {
      occupants_[body] = about(text("Body ", body), [&] {
        return std::make_unique<Occupant>(model_.bodies[body], model_.dimension, grains_,
                                          model_.seedingRules);
      });
    }
    return *occupants_[body];
  }

  const Model& model_;
  Grains grains_;
  int threads_;
  std::vector<Box> bounds_;
  std::vector<std::unique_ptr<Occupant>> occupants_;
};

}  // namespace

void separateBodies(Model& model, Grains grains, int threads) {
  Separator separator(model, grains, threads);
  std::vector<std::optional<Shape>> remainders(model.bodies.size());
  for (std::size_t body = 0; body < remainders.size(); ++body) {
    remainders[body] = separator.remainderOf(static_cast<int>(body));
  }
  for (std::size_t body = 0; body < remainders.size(); ++body) {
    if (std::optional<Shape>& rest = remainders[body]) {
      model.bodies[body].shape = std::move(*rest);
    }
  }
}

}  // namespace pm
