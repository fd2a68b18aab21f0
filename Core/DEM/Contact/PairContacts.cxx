#include "Core/DEM/Contact/PairContacts.h"

#include "Core/DEM/Contact/Liquid.h"
#include "Core/Numerics/Parallel.h"

namespace pm::dem {
namespace {

// Neighbours are mostly of one material, so the last mixture is kept.
class PairLaw {
 public:
  explicit PairLaw(const Spheres& spheres) : spheres_(spheres) {}

  ShownContact between(const Pair& pair, double step, ContactMemory& memory) {
    const Sphere& a = spheres_[pair.own];
    const Sphere& b = spheres_[pair.other];
    const Surface& first = spheres_.surfaces[a.surface];
    const Surface& second = spheres_.surfaces[b.surface];
    if (a.surface != mixed_.own || b.surface != mixed_.other) {
      mixed_ = {a.surface, b.surface};
      mixture_ = mix(first, second);
    }
    const Vector3 way = a.position - b.position;
    const double distance = way.norm();
    const double perRadii = 1 / (a.radius + b.radius);
    const double firstLever = distance * a.radius * perRadii;
    const double secondLever = distance * b.radius * perRadii;

    Encounter meeting;
    meeting.normal = distance > 0 ? Vector3(way * (1 / distance))
                                  : Vector3(pair.own < pair.other ? 1 : -1, 0, 0);
    meeting.velocity = (a.velocity - b.velocity) -
                       (firstLever * a.spin + secondLever * b.spin).cross(meeting.normal);
    meeting.spin = a.spin - b.spin;
    meeting.overlap = a.radius + b.radius - distance;
    meeting.radius = a.radius * b.radius * perRadii;
    meeting.mass = 1 / (a.inverseMass + b.inverseMass);
    meeting.smallerRadius = std::min(a.radius, b.radius);
    meeting.softness = a.softness == b.softness
                           ? a.softness
                           : (a.softness * first.compliance + b.softness * second.compliance) /
                                 mixture_.compliance;
    ContactForce force = respond(mixture_, meeting, step, memory);
    if (a.role == Role::Drop) {
      addFilmDrag(second, meeting, filmDashpot(a, first, a.radius), force);
    } else if (b.role == Role::Drop) {
      addFilmDrag(first, meeting, filmDashpot(b, second, b.radius), force);
    }
    return {pair.own,   pair.other,  meeting.normal,
            firstLever, secondLever, (meeting.overlap - memory.forgiven) / meeting.smallerRadius,
            force};
  }

 private:
  const Spheres& spheres_;
  Pair mixed_{-1, -1};
  Surface mixture_;
};

}  // namespace

void PairContacts::relabel(const std::vector<int>& newSlots, const Chunks& chunks, int threads) {
  pairs_.assign(chunks.count(), {});
  std::vector<std::vector<Touch>> moved(chunks.count());
  for (std::vector<Touch>& touches : touches_) {
    for (const Touch& touch : touches) {
      const int a = newSlots[touch.pair.own];
      const int b = newSlots[touch.pair.other];
      if (touch.pair.own > touch.pair.other || a < 0 || b < 0) {
        continue;
      }
      const bool across = chunks.of(a) != chunks.of(b);
      if (a < b || across) {
        moved[chunks.of(a)].push_back({{a, b}, touch.memory});
      }
      if (b < a || across) {
        moved[chunks.of(b)].push_back({{b, a}, touch.memory.mirrored()});
      }
    }
    touches = std::vector<Touch>();
  }
  touches_ = std::move(moved);
  parallelFor(chunks.count(), threads, [&](int chunk) {
    std::sort(touches_[chunk].begin(), touches_[chunk].end(),
              [](const Touch& a, const Touch& b) { return a.pair < b.pair; });
    touches_[chunk].shrink_to_fit();
  });
}

bool PairContacts::hasPairs() const {
  return std::any_of(pairs_.begin(), pairs_.end(), [](auto& pairs) { return !pairs.empty(); });
}

void PairContacts::addForces(int chunk, double step, Spheres& spheres) {
  // Sifting first, without a branch, spares the loop below a guess at every pair.
  thread_local std::vector<Pair> overlapping;
  thread_local std::vector<Touch> current;
  overlapping.resize(pairs_[chunk].size());
  std::size_t count = 0;
  for (const Pair& pair : pairs_[chunk]) {
    const Sphere& a = spheres[pair.own];
    const Sphere& b = spheres[pair.other];
    const double range = a.radius + b.radius;
    overlapping[count] = pair;
    count += (a.position - b.position).squaredNorm() < range * range ? 1 : 0;
  }

  current.resize(count);
  std::vector<Touch>& touches = touches_[chunk];
  auto old = touches.cbegin();
  PairLaw law(spheres);
  const int first = spheres.chunks.first(chunk);
  const int end = spheres.chunks.end(chunk);
  for (std::size_t i = 0; i < count; ++i) {
    const Pair pair = overlapping[i];
    while (old != touches.cend() && old->pair < pair) {
      ++old;
    }
    Touch& touch = current[i];
    touch = old != touches.cend() && !(pair < old->pair) ? *old : Touch{pair, {}};
    const ShownContact contact = law.between(pair, step, touch.memory);
    spheres.loads[pair.own].add(spheres[pair.own], contact.force, contact.normal,
                                contact.firstLever, 1);
    if (pair.other >= first && pair.other < end) {
      spheres.loads[pair.other].add(spheres[pair.other], contact.force, contact.normal,
                                    contact.secondLever, -1);
    }
  }
  touches = current;
}

void PairContacts::forEachContact(const Spheres& spheres,
                                  const std::function<void(const ShownContact&)>& visit) const {
  PairLaw law(spheres);
  for (const std::vector<Touch>& touches : touches_) {
    for (Touch touch : touches) {
      if (touch.pair.own < touch.pair.other) {
        visit(law.between(touch.pair, 0, touch.memory));
      }
    }
  }
}

void PairContacts::transferState(Archive& archive) {
  archive.nested(pairs_);
  archive.nested(touches_);
}

}  // namespace pm::dem
