#include "Core/MPM/Particles/Folds.h"

#include <queue>
#include <set>
#include <utility>

#include "Core/MPM/Particles/OwnerGather.h"
#include "Core/MPM/Particles/PatchGraph.h"
#include "Core/MPM/Particles/Pieces.h"
#include "Core/Math/RigidFit.h"
#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

// In cells. Particles that share a node are then in one patch, or in two that are neighbours.
constexpr double patchSize = 4;

// Two patches are apart once they have come this much nearer, in cells,
constexpr double leastApproach = 2;
// if the way through the material is this many times the straight one. Half a circle is not.
constexpr double leastDetour = 1.8;

// In cells. They must be found before they share a node, and may move until the next sort.
double foldRange(const Space& space) {
  return patchSize + space.spline.width + 1 + 2 * space.layout.margin();
}

}  // namespace

// One solid, or one copy of it, as it lies now. Its patches count from 0.
class Folds::Bent {
 public:
  Bent(const Patch* first, const Patch* end, const Mark* firstMark, const Mark* endMark,
       int firstNumber)
      : patches_(first), marks_(end - first) {
    for (const Mark* mark = firstMark; mark != endMark; ++mark) {
      marks_[mark->patch - firstNumber] = mark;
      marked_.push_back(mark->patch - firstNumber);
    }
  }

  // Nothing unless it is folded.
  std::optional<PatchGraph> divided(const Space& space, const PartLinks& seeded, int threads) {
    if (isNearlyRigid(space.layout.dimension)) {
      return std::nullopt;
    }
    Points places;
    for (const int patch : marked_) {
      places.push_back(marks_[patch]->place);
    }
    const BoxTree tree(places);
    std::vector<std::vector<int>> near(marked_.size());
    const auto areNone = [&] {
      return std::all_of(near.begin(), near.end(), [](const auto& some) { return some.empty(); });
    };
    const int count = static_cast<int>(marked_.size());
    parallelForEach<64>(count, threads, [&](int i) {
      for (const int other : tree.within(places[i], foldRange(space))) {
        // Those on the two sides of a gap are apart already.
        if (other > i && haveApproached(marked_[i], marked_[other]) &&
            seeded.link(patches_[marked_[i]].part, patches_[marked_[other]].part)) {
          near[i].push_back(marked_[other]);
        }
      }
    });
    if (areNone()) {
      return std::nullopt;
    }
    findNeighbours();
    parallelForEach<16>(count, threads, [&](int i) { keepDetours(marked_[i], near[i]); });
    if (areNone()) {
      return std::nullopt;
    }

    PatchGraph graph(marks_.size());
    forNeighbours([&](int a, int b) { graph.relate(a, b, PatchGraph::Relation::Linked); });
    for (int i = 0; i < count; ++i) {
      for (const int other : near[i]) {
        graph.relate(marked_[i], other, PatchGraph::Relation::Apart);
      }
    }
    forNeighbours([&](int a, int b) { graph.merge(a, b); });
    return graph;
  }

 private:
  double distance(int a, int b) const { return (marks_[a]->place - marks_[b]->place).norm(); }

  bool isNearlyRigid(int dimension) const {
    Eigen::Matrix3Xd rest(3, marked_.size());
    Eigen::Matrix3Xd now(3, marked_.size());
    for (Eigen::Index i = 0; i < rest.cols(); ++i) {
      rest.col(i) = patches_[marked_[i]].rest;
      now.col(i) = marks_[marked_[i]]->place;
    }
    const Eigen::Isometry3d motion = rigidFit(rest, now, dimension);
    for (Eigen::Index i = 0; i < rest.cols(); ++i) {
      if (2 * (motion * Vector3(rest.col(i)) - now.col(i)).norm() > leastApproach) {
        return false;
      }
    }
    return true;
  }

  bool haveApproached(int a, int b) const {
    return marks_[a]->piece == marks_[b]->piece &&
           (patches_[a].rest - patches_[b].rest).norm() >
               std::max(distance(a, b) + leastApproach, 1.25 * distance(a, b));
  }

  void findNeighbours() {
    const Patch* const end = patches_ + marks_.size();
    neighbours_.resize(marks_.size());
    for (std::size_t patch = 0; patch < marks_.size(); ++patch) {
      for (int i = 0; i < 27; ++i) {
        const std::array<int, 3>& own = patches_[patch].box;
        const std::array box = {own[0] + i / 9 - 1, own[1] + i / 3 % 3 - 1, own[2] + i % 3 - 1};
        const Patch* other =
            std::partition_point(patches_, end, [&](const Patch& one) { return one.box < box; });
        if (other != end && other->box == box && box != own) {
          neighbours_[patch].push_back(static_cast<int>(other - patches_));
        }
      }
    }
  }

  template <class Visit>
  void forNeighbours(const Visit& visit) const {
    for (int patch = 0; patch < static_cast<int>(neighbours_.size()); ++patch) {
      for (const int other : neighbours_[patch]) {
        if (other > patch) {
          visit(patch, other);
        }
      }
    }
  }

  // By Dijkstra's search from the patch, as far as a way can be no detour.
  void keepDetours(int patch, std::vector<int>& others) const {
    double longest = 0;
    for (const int other : others) {
      longest = std::max(longest, leastDetour * distance(patch, other));
    }
    std::unordered_map<int, double> lengths = {{patch, 0}};
    std::priority_queue<std::pair<double, int>> open;
    for (open.emplace(0, patch); !open.empty() && !others.empty();) {
      const double length = -open.top().first;
      const int from = open.top().second;
      open.pop();
      if (length > lengths[from]) {
        continue;
      }
      if (length <= leastDetour * distance(patch, from)) {
        others.erase(std::remove(others.begin(), others.end(), from), others.end());
      }
      for (const int next : neighbours_[from]) {
        const double further = marks_[next] != nullptr ? length + distance(from, next) : HUGE_VAL;
        if (further <= longest && further < lengths.try_emplace(next, HUGE_VAL).first->second) {
          lengths[next] = further;
          open.emplace(-further, next);
        }
      }
    }
  }

  const Patch* patches_;
  std::vector<const Mark*> marks_;  // Null where an outlet has taken the marker.
  std::vector<int> marked_;
  std::vector<std::vector<int>> neighbours_;
};

Folds::Folds(const SeededPoints& seededPoints, const std::vector<int>& heldIds)
    : space_(seededPoints.space), seeded_{seededPoints.parts.count, {}, seededPoints.parts.links} {
  const GlobalIds& globalIds = seededPoints.globalIds;
  std::set<int> passedOver = {commonPiece};
  for (int body = 0; body < globalIds.bodyCount(); ++body) {
    const MaterialLaw& law = *seededPoints.laws[body];
    if (law.contactKind != ContactKind::Solid || canBreak(law)) {
      passedOver.insert(seededPoints.groups[body]);
    }
  }
  std::vector<bool> canFold;
  for (const int group : seededPoints.groups) {
    canFold.push_back(passedOver.count(group) == 0);
  }
  if (std::find(canFold.begin(), canFold.end(), true) == canFold.end()) {
    return;
  }
  choosePatches(seededPoints, canFold);

  isMarker_.resize(globalIds.total());
  for (int patch = 0; patch < static_cast<int>(patches_.size()); ++patch) {
    isMarker_[patches_[patch].marker] = true;
    patchOfId_[patches_[patch].marker] = patch;
  }
  std::vector<std::array<int, 2>> held;
  for (const int id : heldIds) {
    if (const int index = globalIds.indexOf(id);
        index >= 0 && globalIds.owns(index) && memberOfIndex_[index] != noMember) {
      held.push_back({id, members_[memberOfIndex_[index]][0]});
    }
  }
  for (const auto& [id, patch] : globalIds.ranks().gather(std::move(held))) {
    patchOfId_[id] = patch;
  }
}

void Folds::choosePatches(const SeededPoints& seededPoints, const std::vector<bool>& canFold) {
  const GlobalIds& globalIds = seededPoints.globalIds;
  const Particles& particles = seededPoints.particles;
  const auto patchAround = [&](int index) {
    const Vector3 rest = space_.toCells(particles.restPositions[index]);
    const Eigen::Array3d box = (rest / patchSize).array().round();
    return Patch{seededPoints.groups[particles.bodies[index]],
                 {static_cast<int>(box.z()), static_cast<int>(box.y()), static_cast<int>(box.x())},
                 globalIds.idOf(index),
                 partOf(seededPoints.parts.labelAt(index)),
                 rest,
                 (rest - patchSize * box.matrix()).squaredNorm()};
  };
  const auto isBefore = [](const Patch& a, const Patch& b) {
    return std::tie(a.group, a.box) < std::tie(b.group, b.box);
  };
  const auto isSame = [](const Patch& a, const Patch& b) {
    return a.group == b.group && a.box == b.box;
  };
  // The marker is the particle nearest to the centre.
  const auto keepMarkers = [&] {
    std::sort(patches_.begin(), patches_.end(), [](const Patch& a, const Patch& b) {
      return std::tie(a.group, a.box, a.offCentre, a.marker) <
             std::tie(b.group, b.box, b.offCentre, b.marker);
    });
    patches_.erase(std::unique(patches_.begin(), patches_.end(), isSame), patches_.end());
  };
  for (int index = 0; index < particles.count(); ++index) {
    if (canFold[particles.bodies[index]] && globalIds.owns(index)) {
      if (const Patch own = patchAround(index); patches_.empty() || !isSame(own, patches_.back())) {
        patches_.push_back(own);
      } else if (own.offCentre < patches_.back().offCentre) {
        patches_.back() = own;
      }
    }
  }
  keepMarkers();
  patches_ = globalIds.ranks().gather(std::move(patches_));
  keepMarkers();
  patches_.shrink_to_fit();

  const auto forMembers = [&](const auto& visit) {
    auto found = patches_.begin();
    for (int index = 0; index < particles.count(); ++index) {
      if (canFold[particles.bodies[index]] && globalIds.ownerOf(index) != BodyOwnership::nobody) {
        const Patch own = patchAround(index);
        if (found == patches_.end() || !isSame(own, *found)) {
          found = std::lower_bound(patches_.begin(), patches_.end(), own, isBefore);
        }
        visit(index, Member{static_cast<int>(found - patches_.begin()),
                            seededPoints.parts.labelAt(index)});
      }
    }
  };
  const auto keepDistinct = [&] {
    std::sort(members_.begin(), members_.end());
    members_.erase(std::unique(members_.begin(), members_.end()), members_.end());
  };
  forMembers([&](int index, const Member& member) {
    if (globalIds.owns(index) && (members_.empty() || members_.back() != member)) {
      members_.push_back(member);
    }
  });
  keepDistinct();
  members_ = globalIds.ranks().gather(std::move(members_));
  keepDistinct();
  members_.shrink_to_fit();
  memberOfIndex_.assign(particles.count(), noMember);
  auto found = members_.begin();
  forMembers([&](int index, const Member& member) {
    if (found == members_.end() || *found != member) {
      found = std::lower_bound(members_.begin(), members_.end(), member);
    }
    memberOfIndex_[index] = static_cast<int>(found - members_.begin());
  });
}

// Those of all ranks, by copy and patch.
std::vector<Folds::Mark> Folds::marksOf(const ParticleStore& store, const GlobalIds& globalIds,
                                        const Inflow& inflow) const {
  std::vector<Mark> marks;
  for (const Run& run : store.runs()) {
    const Inflow::Copies* copies = store.idOf(run.first) < globalIds.total()
                                       ? nullptr
                                       : inflow.copiesOf(inflow.bodyOf(store.idOf(run.first)));
    const int end = pieceOf(run.tile.field) != commonPiece ? run.first + run.count : 0;
    for (int slot = run.first; slot < end; ++slot) {
      int id = store.idOf(slot);
      int copy = -1;
      if (copies != nullptr && id >= copies->firstId) {
        copy = (id - copies->firstId) / copies->size;
        id = globalIds.firstId(copies->inserter.body()) + (id - copies->firstId) % copies->size;
      }
      if (id < globalIds.total() && isMarker_[id]) {
        marks.push_back({copy, patchOfId_.at(id), pieceOf(run.tile.field),
                         space_.cornerOf(run.tile.key) + store.positionInTile(slot)});
      }
    }
  }
  marks = globalIds.ranks().gather(std::move(marks));
  std::sort(marks.begin(), marks.end(), [](const Mark& a, const Mark& b) {
    return std::tie(a.copy, a.patch) < std::tie(b.copy, b.patch);
  });
  return marks;
}

bool Folds::find(const ParticleStore& store, const GlobalIds& globalIds, const Inflow& inflow,
                 int threads, PartLinks& links) {
  if (patches_.empty()) {
    return false;
  }
  // A checkpoint may have brought labels, or taken them away.
  const bool wasFolded =
      !labels_.empty() || globalIds.ranks().any(std::any_of(
                              store.runs().begin(), store.runs().end(), [&](const Run& run) {
                                return partOf(run.tile.label) > seeded_.count;
                              }));
  labels_.clear();
  links = seeded_.links;
  int count = seeded_.count;
  const std::vector<Mark> marks = marksOf(store, globalIds, inflow);
  const Mark* const last = marks.data() + marks.size();
  const Patch* const all = patches_.data();
  for (const Mark *first = marks.data(), *end = first; first != last; first = end) {
    const int group = patches_[first->patch].group;
    end = std::find_if(first, last, [&](const Mark& mark) {
      return mark.copy != first->copy || patches_[mark.patch].group != group;
    });
    const Patch* own = std::partition_point(all, all + patches_.size(),
                                            [&](const Patch& one) { return one.group < group; });
    const Patch* next = std::partition_point(own, all + patches_.size(),
                                             [&](const Patch& one) { return one.group == group; });
    const auto patch = static_cast<int>(own - all);
    if (auto graph = Bent(own, next, first, end, patch).divided(space_, seeded_.links, threads)) {
      relabel(first->copy, patch, *graph, count, links);
    }
  }
  return wasFolded || !labels_.empty();
}

// A new part is what one part of the fold has of one that was seeded. Both must link two of them.
void Folds::relabel(int copy, int firstPatch, PatchGraph& graph, int& count, PartLinks& links) {
  int foldCount = 0;
  PartLinks foldLinks;
  const std::vector<int> foldParts = graph.number(foldCount, foldLinks);
  const int endPatch = firstPatch + static_cast<int>(foldParts.size());
  const int firstPart = count + 1;
  std::vector<std::array<int, 2>> parts;
  for (auto member = std::lower_bound(members_.begin(), members_.end(), Member{firstPatch, 0});
       member != members_.end() && (*member)[0] < endPatch; ++member) {
    const auto [patch, label] = *member;
    const std::array both = {foldParts[patch - firstPatch], partOf(label)};
    const auto number =
        static_cast<int>(std::find(parts.begin(), parts.end(), both) - parts.begin());
    if (number == static_cast<int>(parts.size())) {
      parts.push_back(both);
    }
    labels_[{copy, static_cast<int>(member - members_.begin())}] =
        labelOf(firstPart + number, isRim(label));
  }
  const auto size = static_cast<int>(parts.size());
  for (int a = 0; a < size; ++a) {
    for (int b = a + 1; b < size; ++b) {
      if (foldLinks.link(parts[a][0], parts[b][0]) &&
          seeded_.links.link(parts[a][1], parts[b][1])) {
        links.pairs.push_back({firstPart + a, firstPart + b});
      }
    }
  }
  count += size;
}

int Folds::labelAt(int copy, int member) const {
  const auto found = labels_.find({copy, member});
  return found != labels_.end() ? found->second : members_[member][1];
}

std::optional<std::vector<int>> Folds::labels(const ParticleStore& store,
                                              const GlobalIds& globalIds,
                                              const Inflow& inflow) const {
  const std::vector<int> members = fetchFromHome(memberOfIndex_, store, globalIds);
  std::vector<int> labels(store.slotCount());
  bool changes = false;
  for (const Run& run : store.runs()) {
    std::pair<int, int> known(-1, noMember);
    int label = run.tile.label;
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      std::pair<int, int> own(-1, members[slot]);
      if (store.idOf(slot) >= globalIds.total()) {
        const Inflow::Origin origin = inflow.originOf(store.idOf(slot));
        own = {origin.batch, memberOfIndex_[globalIds.firstIndex(origin.body) + origin.particle]};
      }
      if (own.second != noMember && std::exchange(known, own) != own) {
        label = labelAt(own.first, own.second);
      }
      labels[slot] = label;
      changes = changes || label != run.tile.label;
    }
  }
  return globalIds.ranks().any(changes) ? std::optional(std::move(labels)) : std::nullopt;
}

PartSet Folds::heldParts(int id, PartSet seeded) const {
  const auto patch = patchOfId_.find(id);
  if (patch == patchOfId_.end()) {
    return seeded;
  }
  PartSet parts = seeded;
  for (auto member = std::lower_bound(members_.begin(), members_.end(), Member{patch->second, 0});
       member != members_.end() && (*member)[0] == patch->second; ++member) {
    if ((setOfPart(partOf((*member)[1])) & seeded) != 0) {
      parts |= setOfPart(partOf(labelAt(-1, static_cast<int>(member - members_.begin()))));
    }
  }
  return parts;
}

}  // namespace pm::mpm
