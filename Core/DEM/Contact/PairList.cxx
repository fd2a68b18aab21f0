#include "Core/DEM/Contact/PairList.h"

#include <numeric>
#include <utility>

#include "Core/DEM/Liquid/Liquid.h"

namespace pm::dem {
namespace {

// Band 0 has the close pairs. The others are narrower where the gap is small.
constexpr int bandCount = 12;

constexpr double leastTouchingShare = 0.85;

// Pairs of one sphere would each wait for the last one's sum. This deals them out, as 8 by 8.
std::size_t dealtPlace(std::size_t index, std::size_t count) {
  return (index | 63) < count ? (index & ~std::size_t{63}) | (index & 7) << 3 | (index >> 3 & 7)
                              : index;
}

std::size_t placeInGroups(int pair, int rowCount) {
  return static_cast<std::size_t>(pair / pairsInGroup) * rowCount * pairsInGroup +
         pair % pairsInGroup;
}

law::Joint<double> unitsOfJoint(const ContactUnits& units) {
  auto joint = makeVec<double, law::constantCount>([](int) { return 1; });
  joint[law::Hertz] = units.stiffness() / std::sqrt(units.length);
  joint[law::Linear] = units.stiffness();
  joint[law::Radius] = joint[law::SmallerRadius] = joint[law::PullOffGap] = joint[law::JkrGap] =
      units.length;
  joint[law::Pull] = joint[law::JkrPullOff] = units.force();
  joint[law::FilmDashpot] = units.mass / units.time;
  return joint;
}

template <class Item, class Allocator>
Item* atLeast(std::size_t count, std::vector<Item, Allocator>& scratch) {
  scratch.resize(std::max(scratch.size(), count));
  return scratch.data();
}

void padToGroups(std::vector<int>& ends) {
  while (ends.size() / 2 % pairsInGroup != 0) {
    ends.insert(ends.end(), std::begin(paddingSlots), std::end(paddingSlots));
  }
}

// To first order, in the kernels' units. Negative for a close pair.
double gapBetween(const PackedSphere& a, const PackedSphere& b) {
  const double radii = a.place[3] + b.place[3];
  const double squared = (Vector3::Map(a.place) - Vector3::Map(b.place)).squaredNorm();
  return squared / (2 * radii) - (0.5 + closeGap) * radii;
}

bool areAlike(const Sphere& a, const Sphere& b) {
  return a.radius == b.radius && a.surface == b.surface && a.softness == b.softness;
}

}  // namespace

law::Joint<double> jointOf(const Spheres& spheres, int first, int second) {
  const Sphere& a = spheres[first];
  const Sphere& b = spheres[second];
  law::Joint<double> joint = jointBetween(a, b, spheres.surfaces.data());
  if (a.role == Role::Drop || b.role == Role::Drop) {
    const Surface& own = spheres.surfaces[a.surface];
    const Surface& other = spheres.surfaces[b.surface];
    const bool isFirst = a.role == Role::Drop;
    joint[law::FilmDashpot] =
        isFirst ? filmDashpot(a, own, a.radius) : filmDashpot(b, other, b.radius);
    joint[law::FilmFriction] = (isFirst ? other : own).friction;
  }
  return joint;
}

// Calls visit(number of the memory, the same in the rows).
template <class Floats, class Memory, class Visit>
void PairList::forMemory(Floats& rows, int pair, Memory& memory, const Visit& visit) const {
  const std::size_t first = placeInGroups(pair, memoryRows(rolls()));
  const auto row = [&](std::size_t number) -> auto& { return rows[first + number * pairsInGroup]; };
  visit(memory.forgiven, row(0));
  visit(memory.closing, row(1));
  for (int a = 0; a < 3; ++a) {
    visit(memory.shear[a], row(2 + a));
    if (rolls()) {
      visit(memory.rolling[a], row(5 + a));
    }
  }
}

void PairList::fill(const Spheres& spheres, int chunk, const std::vector<Pair>& pairs,
                    const std::vector<PairTouch>& touches, double skin) {
  const PackedSphere* const packed = spheres.packedBySlot();
  // A touch may hold across a gap, and so keeps all that are as near among the close ones.
  double widest = 0;
  for (const PairTouch& touch : touches) {
    widest = std::max(widest, gapBetween(packed[touch.first], packed[touch.second]));
  }
  const double scale = (bandCount - 2) * (bandCount - 2) * spheres.units.length / skin;
  std::vector<std::uint8_t> bands(pairs.size());
  std::array<int, bandCount + 1> starts{};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const double gap = gapBetween(packed[pairs[i].own], packed[pairs[i].other]);
    const float band =
        std::min(std::sqrt(static_cast<float>(scale * std::abs(gap))), bandCount - 2.F);
    bands[i] = static_cast<std::uint8_t>((gap > widest ? 1 : 0) * (1 + static_cast<int>(band)));
    ++starts[bands[i] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const int closeCount = starts[1];
  std::vector<Pair> ordered(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [low, high] = std::minmax(pairs[i].own, pairs[i].other);
    ordered[dealtPlace(starts[bands[i]]++, closeCount)] = {low, high};
  }
  fillInOrder(spheres, chunk, ordered, closeCount, touches);
}

void PairList::fillInOrder(const Spheres& spheres, int chunk, const std::vector<Pair>& pairs,
                           int closeCount, const std::vector<PairTouch>& touches) {
  firstSlot_ = spheres.chunks.first(chunk);
  slotCount_ = spheres.chunks.end(chunk) - firstSlot_;
  parts_ = law::Parts::Sliding;
  for (int slot = firstSlot_; slot < firstSlot_ + slotCount_; ++slot) {
    parts_ = std::max(parts_, spheres.surfaces[spheres[slot].surface].parts);
  }
  closeCount_ = 0;
  ends_.clear();
  memory_.clear();
  for (std::vector<float>& row : constants_) {
    row.clear();
  }
  addClose(spheres, pairs.data(), closeCount);
  recall(touches);

  waitingEnds_.clear();
  reserveTightly(waitingEnds_, 2 * (pairs.size() - closeCount + pairsInGroup));
  for (auto pair = pairs.begin() + closeCount; pair != pairs.end(); ++pair) {
    waitingEnds_.push_back(pair->own);
    waitingEnds_.push_back(pair->other);
  }
  padToGroups(waitingEnds_);
  dues_.assign(waitingEnds_.size() / 2 / pairsInGroup, 0);
}

void PairList::addClose(const Spheres& spheres, const Pair* pairs, int count) {
  const int first = std::exchange(closeCount_, closeCount_ + count);
  reserveTightly(ends_, 2L * (closeCount_ + pairsInGroup));
  ends_.resize(2L * first);
  for (const Pair* pair = pairs; pair < pairs + count; ++pair) {
    ends_.push_back(pair->own);
    ends_.push_back(pair->other);
  }
  padToGroups(ends_);
  const std::size_t known = memory_.size();
  growTightly(memory_, placeInGroups(paddedCount(), memoryRows(rolls())));
  for (std::size_t group = known; group < memory_.size();
       group += placeInGroups(pairsInGroup, memoryRows(rolls()))) {
    std::fill_n(&memory_[group], pairsInGroup, law::Memory<float>().forgiven);
  }
  addConstants(spheres, first);
}

// A constant gets a row for all pairs with the first that differs in it. Padding takes any pair's.
void PairList::addConstants(const Spheres& spheres, int first) {
  law::Joint<double> scales = unitsOfJoint(spheres.units);
  std::array<int, law::constantCount> varying{};
  int varyingCount = 0;
  const auto extend = [&](int k) {
    growTightly(constants_[k], paddedCount(), usual_[k].front());
    varying[varyingCount++] = k;
  };
  for (int k = 0; k < law::constantCount; ++k) {
    scales[k] = 1 / scales[k];
    if (!constants_[k].empty()) {
      extend(k);
    }
  }
  std::array<float, law::constantCount> values{};
  Pair last{};
  for (int pair = first; pair < closeCount_; ++pair) {
    const Pair ends = closePair(pair);
    if (pair == first || !areAlike(spheres[ends.own], spheres[last.own]) ||
        !areAlike(spheres[ends.other], spheres[last.other])) {
      last = ends;
      const law::Joint<double> joint = jointOf(spheres, ends.own, ends.other);
      for (int k = 0; k < law::constantCount; ++k) {
        values[k] = static_cast<float>(joint[k] * scales[k]);
        if (pair == 0) {
          usual_[k].fill(values[k]);
        } else if (constants_[k].empty() && values[k] != usual_[k].front()) {
          extend(k);
        }
      }
    }
    for (int i = 0; i < varyingCount; ++i) {
      constants_[varying[i]][pair] = values[varying[i]];
    }
  }
}

void PairList::recall(const std::vector<PairTouch>& touches) {
  // The touches of each sphere of the chunk, as a linked list.
  const auto ownOf = [&](int first, int second) {
    return (first >= firstSlot_ ? first : second) - firstSlot_;
  };
  std::vector<int> heads(slotCount_, -1);
  std::vector<int> nexts(touches.size());
  for (int i = 0; i < static_cast<int>(touches.size()); ++i) {
    nexts[i] = std::exchange(heads[ownOf(touches[i].first, touches[i].second)], i);
  }
  for (int pair = 0; pair < closeCount_; ++pair) {
    const auto [first, second] = closePair(pair);
    int found = heads[ownOf(first, second)];
    while (found >= 0 && (touches[found].first != first || touches[found].second != second)) {
      found = nexts[found];
    }
    if (found >= 0) {
      forMemory(memory_, pair, touches[found].memory,
                [](float number, float& stored) { stored = number; });
    }
  }
}

std::vector<Pair> PairList::pairs() const {
  std::vector<Pair> pairs;
  for (const std::vector<int>* ends : {&ends_, &waitingEnds_}) {
    for (std::size_t i = 0; i < ends->size(); i += 2) {
      if ((*ends)[i] >= 0) {
        pairs.push_back({(*ends)[i], (*ends)[i + 1]});
      }
    }
  }
  return pairs;
}

std::vector<PairTouch> PairList::touches(bool withApart) const {
  std::vector<PairTouch> touches(closeCount_);
  std::size_t count = 0;
  for (int pair = 0; pair < closeCount_; ++pair) {
    PairTouch& touch = touches[count];
    touch.first = closePair(pair).own;
    touch.second = closePair(pair).other;
    forMemory(memory_, pair, touch.memory, [](float& number, float stored) { number = stored; });
    count += touch.memory.forgiven >= 0 || withApart ? 1 : 0;
  }
  touches.resize(count);
  for (std::size_t i = 0; i < waitingEnds_.size() && withApart; i += 2) {
    if (waitingEnds_[i] >= 0) {
      touches.push_back({waitingEnds_[i], waitingEnds_[i + 1], {}});
    }
  }
  return touches;
}

void PairList::admitClose(const ContactKernels& kernels, double travel, const Spheres& spheres) {
  thread_local std::vector<int> indexScratch;
  thread_local std::vector<Pair> pairScratch;
  int* const indices = atLeast(waitingEnds_.size() / 2 + 1, indexScratch);
  const int count = kernels.findClose({static_cast<int>(dues_.size()), waitingEnds_.data(),
                                       spheres.packedBySlot(), travel, dues_.data()},
                                      indices);
  if (count > 0) {
    Pair* const pairs = atLeast(count, pairScratch);
    for (int i = 0; i < count; ++i) {
      pairs[i] = {std::exchange(waitingEnds_[2L * indices[i]], paddingSlots[0]),
                  std::exchange(waitingEnds_[2L * indices[i] + 1], paddingSlots[1])};
    }
    addClose(spheres, pairs, count);
  }
}

void PairList::prune() {
  const int rowCount = memoryRows(rolls());
  const auto touches = [&](int pair) { return memory_[placeInGroups(pair, rowCount)] >= 0; };
  int touching = 0;
  for (int pair = 0; pair < closeCount_; ++pair) {
    touching += touches(pair) ? 1 : 0;
  }
  if (touching >= leastTouchingShare * closeCount_ || closeCount_ <= pairsInGroup) {
    return;
  }
  waitingEnds_.erase(
      std::remove_if(waitingEnds_.begin(), waitingEnds_.end(), [](int slot) { return slot < 0; }),
      waitingEnds_.end());
  reserveTightly(waitingEnds_, waitingEnds_.size() + 2L * (closeCount_ - touching + pairsInGroup));
  std::vector<std::vector<float>*> varying;
  for (std::vector<float>& row : constants_) {
    if (!row.empty()) {
      varying.push_back(&row);
    }
  }
  law::Memory<float> memory;
  for (int pair = 0, kept = 0; pair < closeCount_; ++pair) {
    if (!touches(pair)) {
      waitingEnds_.insert(waitingEnds_.end(), {ends_[2L * pair], ends_[2L * pair + 1]});
      continue;
    }
    ends_[2L * kept] = ends_[2L * pair];
    ends_[2L * kept + 1] = ends_[2L * pair + 1];
    forMemory(memory_, pair, memory, [](float& number, float stored) { number = stored; });
    forMemory(memory_, kept, memory, [](float number, float& stored) { stored = number; });
    for (std::vector<float>* row : varying) {
      (*row)[kept] = (*row)[pair];
    }
    ++kept;
  }
  closeCount_ = touching;
  ends_.resize(2L * closeCount_);
  padToGroups(ends_);
  memory_.resize(placeInGroups(paddedCount(), rowCount));
  const law::Memory<float> blank;
  for (int pair = closeCount_; pair < paddedCount(); ++pair) {
    forMemory(memory_, pair, blank, [](float number, float& stored) { stored = number; });
  }
  padToGroups(waitingEnds_);
  dues_.assign(waitingEnds_.size() / 2 / pairsInGroup, 0);
}

PairTask PairList::taskFor(const Spheres& spheres) const {
  PairTask task{};
  task.count = paddedCount();
  task.ends = ends_.data();
  task.packed = spheres.packedBySlot();
  task.firstSlot = firstSlot_;
  task.slotCount = slotCount_;
  for (int k = 0; k < law::constantCount; ++k) {
    task.varies[k] = !constants_[k].empty();
    task.constants[k] = task.varies[k] ? constants_[k].data() : usual_[k].data();
  }
  task.parts = parts_;
  task.units = spheres.units;
  task.memory = const_cast<float*>(memory_.data());
  return task;
}

int PairList::findLoads(const ContactKernels& kernels, double step, double travel,
                        Spheres& spheres) {
  admitClose(kernels, travel, spheres);
  if (closeCount_ == 0) {
    std::fill_n(&spheres.loads[firstSlot_], slotCount_, SphereLoad{});
    return firstSlot_;
  }
  thread_local std::vector<PackedLoad> sums;
  thread_local std::vector<PackedTorque> torques;
  PairTask task = taskFor(spheres);
  task.step = static_cast<float>(step / spheres.units.time);
  task.sums = atLeast(slotCount_ + spareLoads, sums);
  task.torques = atLeast(slotCount_ + spareLoads, torques);
  task.loads = plain(&spheres.loads[firstSlot_]);
  return firstSlot_ + kernels.findLoads[static_cast<int>(parts_)](task);
}

std::vector<ShownContact> PairList::show(const ContactKernels& kernels,
                                         const Spheres& spheres) const {
  const ContactUnits& units = spheres.units;
  std::vector<float> shown(static_cast<std::size_t>(paddedCount()) * shownRows);
  PairTask task = taskFor(spheres);
  task.shown = shown.data();
  kernels.show(task);
  std::vector<ShownContact> contacts;
  contacts.reserve(closeCount_);
  for (int pair = 0; pair < closeCount_; ++pair) {
    using Rows = Eigen::Matrix<float, shownRows, 1>;
    const Eigen::Matrix<double, shownRows, 1> rows =
        Rows::Map(&shown[placeInGroups(pair, shownRows)], Eigen::InnerStride<pairsInGroup>())
            .cast<double>();
    const auto [first, second] = closePair(pair);
    if (rows[ShownCloseness] > 0) {
      ContactForce force;
      force.force = units.force() * rows.segment<3>(ShownForce);
      force.spring = units.force() * rows[ShownSpring];
      force.energy = units.force() * units.length * rows[ShownEnergy];
      force.shearEnergy = units.force() * units.length * rows[ShownShearEnergy];
      contacts.push_back({first, second, rows.segment<3>(ShownNormal),
                          rows[ShownCloseness] * spheres[first].radius,
                          rows[ShownCloseness] * spheres[second].radius, rows[ShownOverlap],
                          force});
    }
  }
  return contacts;
}

}  // namespace pm::dem
