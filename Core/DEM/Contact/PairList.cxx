#include "Core/DEM/Contact/PairList.h"

#include <cstring>
#include <utility>

#include "Core/DEM/Liquid/Liquid.h"

namespace pm::dem {
namespace {

// Pairs with a gap of over this share of the skin come last, where whole registers are skipped.
constexpr double shareOfSkinForNear = 0.1;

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
  joint[law::Radius] = joint[law::SmallerRadius] = joint[law::PullOffGap] = units.length;
  joint[law::Pull] = units.force();
  joint[law::FilmDashpot] = units.mass / units.time;
  return joint;
}

template <class Item>
Item* atLeast(std::size_t count, std::vector<Item>& scratch) {
  scratch.resize(std::max(scratch.size(), count));
  return scratch.data();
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

int PairList::slotOf(int pair, int side) const {
  const int ball = ends_[2 * pair + side];
  return ball < ownCount()       ? range_.first + ball
         : ball < ownCount() + 2 ? -1
                                 : foreignSlots_[ball - ownCount() - 2];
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
                    const std::vector<PairTouch>& touches, const ContactUnits& units, double skin) {
  std::vector<Pair> ordered(pairs.size() + 1);
  std::vector<Pair> far(pairs.size() + 1);
  std::size_t nearCount = 0;
  std::size_t farCount = 0;
  for (const Pair& pair : pairs) {
    const Sphere& a = spheres[pair.own];
    const Sphere& b = spheres[pair.other];
    const double range = a.radius + b.radius + shareOfSkinForNear * skin;
    const bool isNear = (a.position - b.position).squaredNorm() < range * range;
    ordered[nearCount] = far[farCount] = pair;
    nearCount += isNear ? 1 : 0;
    farCount += isNear ? 0 : 1;
  }
  std::copy_n(far.begin(), farCount, &ordered[nearCount]);
  std::vector<Pair> dealt = std::move(far);
  dealt.pop_back();
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    dealt[dealtPlace(i, pairs.size())] = {std::min(ordered[i].own, ordered[i].other),
                                          std::max(ordered[i].own, ordered[i].other)};
  }
  fillInOrder(spheres, chunk, dealt, touches, units);
}

void PairList::fillInOrder(const Spheres& spheres, int chunk, const std::vector<Pair>& pairs,
                           const std::vector<PairTouch>& touches, const ContactUnits& units) {
  range_ = {spheres.chunks.first(chunk), spheres.chunks.end(chunk), false};
  const auto isOwn = [&](int slot) { return slot >= range_.first && slot < range_.end; };
  foreignSlots_.clear();
  for (const auto [low, high] : pairs) {
    if (low < range_.first || high >= range_.end) {
      foreignSlots_.push_back(isOwn(low) ? high : low);
    }
  }
  std::sort(foreignSlots_.begin(), foreignSlots_.end());
  foreignSlots_.erase(std::unique(foreignSlots_.begin(), foreignSlots_.end()), foreignSlots_.end());
  const auto ballOf = [&](int slot) {
    return isOwn(slot) ? slot - range_.first
                       : ownCount() + 2 +
                             static_cast<int>(std::lower_bound(foreignSlots_.begin(),
                                                               foreignSlots_.end(), slot) -
                                              foreignSlots_.begin());
  };
  const std::size_t padded = (pairs.size() + pairsInGroup - 1) / pairsInGroup * pairsInGroup;
  ends_ = std::vector<int>(2 * padded);
  for (std::size_t i = 0; i < padded; ++i) {
    ends_[2 * i] = i < pairs.size() ? ballOf(pairs[i].own) : ownCount();
    ends_[2 * i + 1] = i < pairs.size() ? ballOf(pairs[i].other) : ownCount() + 1;
  }
  setConstants(spheres, units);
  recall(touches);
}

std::vector<Pair> PairList::pairs() const {
  std::vector<Pair> pairs;
  pairs.reserve(size());
  for (int pair = 0; pair < size() && slotOf(pair, 0) >= 0; ++pair) {
    pairs.push_back({slotOf(pair, 0), slotOf(pair, 1)});
  }
  return pairs;
}

void PairList::setConstants(const Spheres& spheres, const ContactUnits& units) {
  if (ends_.empty()) {
    return;
  }
  const auto isUsual = [&](const Sphere& sphere) {
    return areAlike(sphere, spheres[range_.first]);
  };
  const bool isUniform =
      std::all_of(spheres.all.begin() + range_.first, spheres.all.begin() + range_.end, isUsual) &&
      std::all_of(foreignSlots_.begin(), foreignSlots_.end(),
                  [&](int slot) { return isUsual(spheres[slot]); });
  const int count = isUniform ? pairsInGroup : size();
  const law::Joint<double> scales = unitsOfJoint(units);
  Eigen::MatrixXf values(count, law::constantCount);
  for (int pair = 0; pair < count; ++pair) {
    const int real = slotOf(pair, 0) < 0 ? 0 : pair;
    const law::Joint<double> joint = jointOf(spheres, slotOf(real, 0), slotOf(real, 1));
    for (int k = 0; k < law::constantCount; ++k) {
      values(pair, k) = static_cast<float>(joint[k] / scales[k]);
    }
  }
  for (int k = 0; k < law::constantCount; ++k) {
    const bool varies = (values.col(k).array() != values(0, k)).any();
    constants_[k] = std::vector(&values(0, k), &values(0, k) + (varies ? count : pairsInGroup));
  }
  range_.rolls = values.col(law::RollingFriction).maxCoeff() > 0;
}

void PairList::recall(const std::vector<PairTouch>& touches) {
  // The touches of each sphere of the chunk, as a linked list.
  const auto ownOf = [&](int first, int second) {
    return (first >= range_.first ? first : second) - range_.first;
  };
  std::vector<int> heads(ownCount(), -1);
  std::vector<int> nexts(touches.size());
  for (int i = 0; i < static_cast<int>(touches.size()); ++i) {
    nexts[i] = std::exchange(heads[ownOf(touches[i].first, touches[i].second)], i);
  }
  memory_ = std::vector<float>(static_cast<std::size_t>(size()) * memoryRows(rolls()));
  const law::Memory<float> blank;
  for (int pair = 0; pair < size(); ++pair) {
    const int first = slotOf(pair, 0);
    const int second = slotOf(pair, 1);
    int found = first < 0 ? -1 : heads[ownOf(first, second)];
    while (found >= 0 && (touches[found].first != first || touches[found].second != second)) {
      found = nexts[found];
    }
    forMemory(memory_, pair, found < 0 ? blank : touches[found].memory,
              [](float number, float& stored) { stored = number; });
  }
}

std::vector<PairTouch> PairList::touches(bool withApart) const {
  std::vector<PairTouch> touches(size() + 1);
  std::size_t count = 0;
  for (int pair = 0; pair < size(); ++pair) {
    PairTouch& touch = touches[count];
    touch.first = slotOf(pair, 0);
    touch.second = slotOf(pair, 1);
    forMemory(memory_, pair, touch.memory, [](float& number, float stored) { number = stored; });
    count += touch.memory.forgiven >= 0 || (withApart && touch.first >= 0) ? 1 : 0;
  }
  touches.resize(count);
  return touches;
}

PairTask PairList::taskFor(const ContactUnits& units, const Spheres& spheres) const {
  thread_local std::vector<PackedSphere> ballScratch;
  thread_local std::vector<PackedTurn> spinScratch;
  PackedSphere* const balls = atLeast(ballCount(), ballScratch);
  PackedTurn* const spins = rolls() ? atLeast(ballCount(), spinScratch) : nullptr;
  const double perLength = 1 / units.length;
  const double perSpeed = units.time * perLength;
  const double mass = units.mass;
  const auto pack = [&](const Sphere& sphere, int index) {
    PackedSphere& ball = balls[index];
    const double rim = sphere.radius * perSpeed;
    for (int a = 0; a < 3; ++a) {
      ball.place[a] = perLength * sphere.position[a];
      ball.motion[a] = static_cast<float>(perSpeed * sphere.velocity[a]);
      ball.motion[4 + a] = static_cast<float>(rim * sphere.spin[a]);
    }
    ball.place[3] = perLength * sphere.radius;
    ball.motion[3] = static_cast<float>(mass * sphere.inverseMass);
    if (spins != nullptr) {
      Eigen::Vector3f::Map(spins[index].vector) = (units.time * sphere.spin).cast<float>();
    }
  };
  const Sphere* const all = spheres.all.data();
  int index = 0;
  for (; index < ownCount(); ++index) {
    fetchAhead(all[range_.first + index]);
    pack(all[range_.first + index], index);
  }
  balls[index++] = {{0, 0, 0, 1}, {0, 0, 0, 1}};
  balls[index++] = {{3, 0, 0, 1}, {0, 0, 0, 1}};
  for (std::size_t i = 0; i < foreignSlots_.size(); ++i) {
    const Sphere& later = all[foreignSlots_[std::min(i + 24, foreignSlots_.size() - 1)]];
    __builtin_prefetch(&later.position);
    __builtin_prefetch(&later.spin);
    __builtin_prefetch(&later.inverseMass);
    pack(all[foreignSlots_[i]], index++);
  }

  PairTask task{};
  task.count = size();
  task.ends = ends_.data();
  task.balls = balls;
  task.spins = spins;
  for (int k = 0; k < law::constantCount; ++k) {
    task.constants[k] = constants_[k].data();
    // Also in a list of one group, which narrow lanes take in several parts.
    task.varies[k] = static_cast<int>(constants_[k].size()) == size();
  }
  task.rolls = rolls();
  task.memory = const_cast<float*>(memory_.data());
  return task;
}

void PairList::findLoads(const ContactKernels& kernels, const ContactUnits& units, double step,
                         Spheres& spheres) {
  if (ends_.empty()) {
    std::fill_n(&spheres.loads[range_.first], ownCount(), SphereLoad{});
    return;
  }
  thread_local std::vector<PackedLoad> loads;
  thread_local std::vector<PackedTurn> torques;
  torques.assign(rolls() ? ballCount() : 0, {});
  PairTask task = taskFor(units, spheres);
  task.step = static_cast<float>(step / units.time);
  task.loads = atLeast(ballCount(), loads);
  std::memset(task.loads, 0, ballCount() * sizeof(PackedLoad));
  task.torques = torques.data();
  kernels.addLoads[rolls() ? 1 : 0](task);

  const double force = units.force();
  const double torque = force * units.length;
  const double rate = 1 / units.time;
  const Sphere* sphere = &spheres[range_.first];
  SphereLoad* load = &spheres.loads[range_.first];
  for (int ball = 0, count = ownCount(); ball < count; ++ball, ++sphere, ++load) {
    fetchAhead(*load);
    const PackedLoad& sums = task.loads[ball];
    const PackedSphere& own = task.balls[ball];
    const double turning = sphere->turns() ? torque : 0;
    for (int a = 0; a < 3; ++a) {
      load->force[a] = force * sums.force[a];
      load->lossy[a] = static_cast<float>(force) * sums.rest[a];
      load->torque[a] = turning * (own.place[3] * sums.rest[4 + a] +
                                   (task.rolls ? task.torques[ball].vector[a] : 0));
    }
    load->stiffness = static_cast<float>(sums.force[3] * own.motion[3] * (rate * rate));
    load->damping = static_cast<float>(rate) * sums.rest[7] * own.motion[3];
    load->contacts = static_cast<int>(sums.rest[3]);
  }
}

std::vector<ShownContact> PairList::show(const ContactKernels& kernels, const ContactUnits& units,
                                         const Spheres& spheres) const {
  std::vector<ShownContact> contacts;
  if (ends_.empty()) {
    return contacts;
  }
  std::vector<float> shown(static_cast<std::size_t>(size()) * shownRows);
  PairTask task = taskFor(units, spheres);
  task.shown = shown.data();
  kernels.show(task);
  contacts.reserve(size());
  for (int pair = 0; pair < size(); ++pair) {
    using Rows = Eigen::Matrix<float, shownRows, 1>;
    const Eigen::Matrix<double, shownRows, 1> rows =
        Rows::Map(&shown[placeInGroups(pair, shownRows)], Eigen::InnerStride<pairsInGroup>())
            .cast<double>();
    const int first = slotOf(pair, 0);
    const int second = slotOf(pair, 1);
    if (rows[ShownCloseness] > 0 && first >= range_.first) {
      ContactForce force;
      force.force = units.force() * rows.segment<3>(ShownForce);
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
