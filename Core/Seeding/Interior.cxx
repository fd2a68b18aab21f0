#include "Core/Seeding/Interior.h"

#include <algorithm>
#include <map>

#include "Core/Seeding/RayCrossing.h"

namespace pm {
namespace {

Box rayThrough(double y, double z) { return {Vector3(-HUGE_VAL, y, z), Vector3(HUGE_VAL, y, z)}; }

// Where a ray enters or leaves one of several parts.
struct Passage {
  double x;
  int part;
  int sense;
};

// `isInside` is given the parts that the ray is in, each with the sum of its senses.
template <class Rule>
std::vector<double> crossingsOf(std::vector<Passage> passages, const Rule& isInside) {
  std::sort(passages.begin(), passages.end(), [](auto& a, auto& b) { return a.x < b.x; });
  std::map<int, int> windings;
  std::vector<double> crossings;
  for (const auto& [x, part, sense] : passages) {
    if ((windings[part] += sense) == 0) {
      windings.erase(part);
    }
    if (isInside(windings) != (crossings.size() % 2 == 1)) {
      if (!crossings.empty() && crossings.back() == x) {
        crossings.pop_back();
      } else {
        crossings.push_back(x);
      }
    }
  }
  return crossings;
}

std::vector<Facet> facetsOfAll(const std::vector<Shell>& shells) {
  std::vector<Facet> facets;
  for (const Shell& shell : shells) {
    facets.insert(facets.end(), shell.facets.begin(), shell.facets.end());
  }
  return facets;
}

class ShellUnion final : public Interior {
 public:
  ShellUnion(const std::vector<Shell>& shells, int dimension)
      : dimension_(dimension), facets_(facetsOfAll(shells)), tree_(facets_) {
    for (const Shell& shell : shells) {
      shellOfFacet_.resize(shellOfFacet_.size() + shell.facets.size(),
                           static_cast<int>(shells_.size()));
      shells_.push_back({{}, shell.isOriented, shell.copies, shell.cavityOf});
    }
  }

  std::vector<double> crossings(double y, double z) const override {
    std::vector<Passage> passages;
    for (const int facet : tree_.overlapping(rayThrough(y, z))) {
      if (const auto found = rayCrossing(facets_[facet], dimension_, y, z)) {
        passages.push_back({found->x, shellOfFacet_[facet], found->sense});
      }
    }
    std::sort(passages.begin(), passages.end(), [](auto& a, auto& b) { return a.x < b.x; });
    std::map<int, int> counts;
    for (Passage& passage : passages) {
      if (!shells_[passage.part].isOriented) {
        passage.sense = counts[passage.part]++ % 2 == 0 ? 1 : -1;
      }
    }
    return crossingsOf(std::move(passages), [&](const std::map<int, int>& around) {
      return std::any_of(around.begin(), around.end(), [&](const auto& shell) {
        return shells_[shell.first].cavityOf.empty() &&
               std::none_of(around.begin(), around.end(), [&](const auto& other) {
                 const std::vector<int>& hollowed = shells_[other.first].cavityOf;
                 return std::binary_search(hollowed.begin(), hollowed.end(), shell.first);
               });
      });
    });
  }

  std::vector<Facet> facets() const override { return facets_; }

  InteriorPointer turned(const Matrix3& turn) const override {
    auto copy = std::make_shared<ShellUnion>(*this);
    copy->facets_ = turnedBy(turn, facets_);
    copy->tree_ = BoxTree(copy->facets_);
    return copy;
  }

 private:
  int dimension_;
  std::vector<Facet> facets_;
  BoxTree tree_;
  std::vector<int> shellOfFacet_;
  std::vector<Shell> shells_;  ///< Without their facets.
};

std::vector<Facet> diagonalsOf(const Points& centres, const std::vector<double>& radii) {
  std::vector<Facet> diagonals(centres.size());
  for (std::size_t i = 0; i < centres.size(); ++i) {
    diagonals[i] = segment(centres[i].array() - radii[i], centres[i].array() + radii[i]);
  }
  return diagonals;
}

class ParticleUnion final : public Interior {
 public:
  ParticleUnion(Points centres, std::vector<double> radii, bool areRound)
      : centres_(std::move(centres)),
        radii_(std::move(radii)),
        areRound_(areRound),
        tree_(diagonalsOf(centres_, radii_)) {}

  std::vector<double> crossings(double y, double z) const override {
    std::vector<Passage> passages;
    for (const int i : tree_.overlapping(rayThrough(y, z))) {
      const double aside =
          areRound_ ? (centres_[i].tail<2>() - Eigen::Vector2d(y, z)).squaredNorm() : 0;
      if (const double squared = radii_[i] * radii_[i] - aside; squared > 0) {
        passages.push_back({centres_[i].x() - std::sqrt(squared), 0, 1});
        passages.push_back({centres_[i].x() + std::sqrt(squared), 0, -1});
      }
    }
    return crossingsOf(std::move(passages), [](const auto& around) { return !around.empty(); });
  }

  bool hasParticleIn(const Vector3& centre, double radius) const override {
    const std::vector<int> near = tree_.within(centre, radius);
    return std::any_of(near.begin(), near.end(), [&](int i) {
      return !areRound_ || (centres_[i] - centre).norm() < radii_[i] + radius;
    });
  }

  bool contains(const Vector3& point) const override { return hasParticleIn(point, 0); }

  InteriorPointer turned(const Matrix3& turn) const override {
    Points centres = centres_;
    for (Vector3& centre : centres) {
      centre = turn * centre;
    }
    return areRound_ ? unionOf(std::move(centres), radii_, true) : nullptr;
  }

 private:
  Points centres_;
  std::vector<double> radii_;
  bool areRound_;
  BoxTree tree_;
};

class Difference final : public Interior {
 public:
  explicit Difference(std::vector<InteriorPointer> parts) : parts_(std::move(parts)) {}

  std::vector<double> crossings(double y, double z) const override {
    std::vector<Passage> passages;
    for (int part = 0; part < static_cast<int>(parts_.size()); ++part) {
      int sense = -1;
      for (const double x : parts_[part]->crossings(y, z)) {
        passages.push_back({x, part, sense = -sense});
      }
    }
    return crossingsOf(std::move(passages), [](const std::map<int, int>& around) {
      return around.size() == 1 && around.begin()->first == 0;
    });
  }

  std::vector<Facet> facets() const override {
    std::vector<Facet> all;
    for (const InteriorPointer& part : parts_) {
      const std::vector<Facet> own = part->facets();
      all.insert(all.end(), own.begin(), own.end());
    }
    return all;
  }

  bool hasParticleIn(const Vector3& centre, double radius) const override {
    return std::any_of(parts_.begin(), parts_.end(),
                       [&](auto& part) { return part->hasParticleIn(centre, radius); });
  }

  InteriorPointer turned(const Matrix3& turn) const override {
    std::vector<InteriorPointer> parts;
    for (const InteriorPointer& part : parts_) {
      if (!parts.emplace_back(part->turned(turn))) {
        return nullptr;
      }
    }
    return std::make_shared<Difference>(std::move(parts));
  }

 private:
  std::vector<InteriorPointer> parts_;  ///< The first less the others.
};

}  // namespace

bool Interior::contains(const Vector3& point) const {
  const std::vector<double> along = crossings(point.y(), point.z());
  return (std::upper_bound(along.begin(), along.end(), point.x()) - along.begin()) % 2 == 1;
}

InteriorPointer unionOf(const std::vector<Shell>& shells, int dimension) {
  return std::make_shared<ShellUnion>(shells, dimension);
}

InteriorPointer unionOf(Points centres, std::vector<double> radii, bool areRound) {
  return std::make_shared<ParticleUnion>(std::move(centres), std::move(radii), areRound);
}

InteriorPointer differenceOf(InteriorPointer whole, std::vector<InteriorPointer> removed) {
  removed.insert(removed.begin(), std::move(whole));
  return std::make_shared<Difference>(std::move(removed));
}

}  // namespace pm
