#include "Core/Analysis/MassFlow.h"

#include <numeric>
#include <unordered_map>

#include "Core/Math/BoxTree.h"
#include "Core/Model/Error.h"

namespace pm::bulk {
namespace {

Points startsOf(const Snapshot& snapshot) {
  Points starts(snapshot.count());
  for (int i = 0; i < snapshot.count(); ++i) {
    starts[i] = snapshot.periodicity.wrapped(snapshot.places[i] - snapshot.displacements[i]);
  }
  return starts;
}

// For each particle its index in the frame before, or −1.
std::vector<int> earlierIndices(const Snapshot& before, const Snapshot& after) {
  std::vector<int> indices(after.count(), -1);
  if (before.count() == 0 || after.count() == 0) {
    return indices;
  }
  const bool haveIds = !before.ids.empty() && !after.ids.empty();
  if (haveIds && before.ids != after.ids) {
    std::unordered_map<std::int64_t, int> byId(before.ids.size());
    for (int i = 0; i < before.count(); ++i) {
      byId.emplace(before.ids[i], i);
    }
    for (int i = 0; i < after.count(); ++i) {
      const auto found = byId.find(after.ids[i]);
      indices[i] = found != byId.end() ? found->second : -1;
    }
  } else if (!haveIds && !before.displacements.empty() && !after.displacements.empty()) {
    // Clip drops the ids, but a particle's start stays the same. Those of a stream share theirs,
    // and the nearest that is still free is taken.
    const BoxTree tree(startsOf(before));
    const Points starts = startsOf(after);
    std::vector<bool> isTaken(before.count());
    for (int i = 0; i < after.count(); ++i) {
      double least = HUGE_VAL;
      for (const int other : tree.within(starts[i], 1e-3 * after.radii[i])) {
        const double distance = (after.places[i] - before.places[other]).norm();
        if (!isTaken[other] && distance < least) {
          least = distance;
          indices[i] = other;
        }
      }
      if (indices[i] >= 0) {
        isTaken[indices[i]] = true;
      }
    }
  } else if (before.count() == after.count()) {
    std::iota(indices.begin(), indices.end(), 0);
  } else {
    throw Error("The number of points of Input changes, and it has no point array ParticleId or ",
                "Displacement to follow them by. Keep one of the two.");
  }
  return indices;
}

// Whether a convex region meets a segment whose ends are outside it, by golden section.
bool passesThrough(const Region& region, const Vector3& from, const Vector3& to) {
  const double length = (to - from).norm();
  const auto distanceAt = [&](double share) { return region(from + share * (to - from)); };
  const double golden = (std::sqrt(5.0) - 1) / 2;
  double low = 0;
  double high = 1;
  while (high - low > 1e-12) {
    const double left = high - golden * (high - low);
    const double right = low + golden * (high - low);
    const double atLeft = distanceAt(left);
    const double atRight = distanceAt(right);
    const double least = std::min(atLeft, atRight);
    if (least <= 0 || least > (high - low) * length) {
      return least <= 0;
    }
    (atLeft < atRight ? high : low) = atLeft < atRight ? right : left;
  }
  return false;
}

// A particle's path over one frame: a chord, or a parabola if it flies.
struct Flight {
  Vector3 from;
  Vector3 to;                      // Not wrapped.
  Vector3 fall = Vector3::Zero();  // Gravity times the square of the time.

  Vector3 at(double share) const {
    return from + share * (to - from) - share * (1 - share) / 2 * fall;
  }
};

// Counts one particle's crossings as it is led along its path.
class Tally {
 public:
  Tally(const Snapshot& frame, double mass, bool isInside, Crossings& crossings)
      : frame_(frame), mass_(mass), isInside_(isInside), crossings_(crossings) {}

  void arrive(bool isInside) {
    if (isInside != isInside_) {
      (isInside ? crossings_.in : crossings_.out) += mass_;
      crossings_.squares += mass_ * mass_;
      isInside_ = isInside;
    }
  }

  void follow(const Flight& flight) {
    const int chords = flight.fall.isZero(0) ? 1 : 16;
    for (int chord = 0; chord < chords && frame_.region; ++chord) {
      followChord(flight.at(1.0 * chord / chords), flight.at((chord + 1.0) / chords));
    }
  }

 private:
  // In pieces, between the faces of periodic cells.
  void followChord(const Vector3& from, const Vector3& to) {
    const Periodicity& cell = frame_.periodicity;
    std::vector<double> cuts;
    for (int axis = 0; axis < 3; ++axis) {
      if (cell.wraps(axis)) {
        const double first = (from[axis] - cell.low[axis]) / cell.periods[axis];
        const double last = (to[axis] - cell.low[axis]) / cell.periods[axis];
        if (std::abs(last - first) > 1e4) {
          throw Error("A particle crosses the periodic cell over 10,000 times in a frame. Check ",
                      "Displacement and DomainBounds of Input, or lower FrameInterval.");
        }
        const double lowest = std::floor(std::min(first, last));
        for (int face = 1; lowest + face < std::max(first, last); ++face) {
          cuts.push_back((lowest + face - first) / (last - first));
        }
      }
    }
    std::sort(cuts.begin(), cuts.end());
    for (std::size_t piece = 0; piece <= cuts.size(); ++piece) {
      const Vector3 start = from + (piece == 0 ? 0 : cuts[piece - 1]) * (to - from);
      const Vector3 end = from + (piece == cuts.size() ? 1 : cuts[piece]) * (to - from);
      const Vector3 middle = (start + end) / 2;
      const Vector3 shift = cell.wrapped(middle) - middle;
      followSegment(start + shift, end + shift);
    }
  }

  void followSegment(const Vector3& from, const Vector3& to) {
    const double atStart = frame_.region(from);
    const double atEnd = frame_.region(to);
    arrive(atStart <= 0);
    if (atStart > 0 && atEnd > 0 && atStart + atEnd <= (to - from).norm()) {
      arrive(passesThrough(frame_.region, from, to));
    }
    arrive(atEnd <= 0);
  }

  const Snapshot& frame_;
  double mass_;
  bool isInside_;
  Crossings& crossings_;
};

Vector3 velocityOf(const Snapshot& snapshot, int index) {
  return snapshot.velocities.empty() ? Vector3::Zero() : snapshot.velocities[index];
}

Flight flightBetween(const Snapshot& before, int earlier, const Snapshot& after, int index) {
  const double interval = after.time - before.time;
  const Periodicity& cell = after.periodicity;
  Flight flight{before.places[earlier], after.places[index]};
  const Vector3 travel = before.displacements.empty() || after.displacements.empty()
                             ? Vector3::Zero().eval()
                             : after.displacements[index] - before.displacements[earlier];
  const Vector3 missed = flight.from + travel - flight.to;
  flight.to += missed - cell.shortest(missed);
  // A cell that shrinks has left the start behind, which is no wrap.
  for (int axis = 0; axis < 3; ++axis) {
    if (cell.wraps(axis)) {
      flight.from[axis] =
          std::clamp(flight.from[axis], cell.low[axis], cell.low[axis] + cell.periods[axis]);
    }
  }
  const Vector3 gained = velocityOf(after, index) - velocityOf(before, earlier);
  if ((gained - interval * after.gravity).norm() < 0.01 * interval * after.gravity.norm()) {
    flight.fall = interval * interval * after.gravity;
  }
  return flight;
}

// From where it was inserted. One that a filter has hidden so far started long ago, and is traced
// back by its velocity.
Flight flightOfNew(const Snapshot& after, int index, double interval, double highestSpeed) {
  Vector3 travel = interval * velocityOf(after, index);
  const double reach = interval * (highestSpeed + interval * after.gravity.norm());
  if (!after.displacements.empty() && after.displacements[index].norm() <= reach) {
    travel = after.displacements[index];
  }
  return {after.places[index] - travel, after.places[index]};
}

}  // namespace

Crossings crossingsBetween(const Snapshot& before, const Snapshot& after) {
  const double interval = after.time - before.time;
  const std::vector<int> indices = earlierIndices(before, after);
  double highestSpeed = 0;
  for (const Vector3& velocity : after.velocities) {
    highestSpeed = std::max(highestSpeed, velocity.norm());
  }
  Crossings crossings;
  std::vector<bool> stays(before.count());
  for (int i = 0; i < after.count(); ++i) {
    const int earlier = indices[i];
    Tally tally(after, after.masses[i], earlier >= 0 && before.isInside[earlier], crossings);
    if (earlier >= 0) {
      stays[earlier] = true;
      tally.follow(flightBetween(before, earlier, after, i));
    } else {
      tally.follow(flightOfNew(after, i, interval, highestSpeed));
    }
    tally.arrive(after.isInside[i]);
  }
  for (int i = 0; i < before.count(); ++i) {
    if (!stays[i]) {
      // No frame shows where it left, so it is taken to have flown on.
      const Vector3 fall = interval * interval * before.gravity;
      const Vector3& from = before.places[i];
      Tally tally(before, before.masses[i], before.isInside[i], crossings);
      tally.follow({from, from + interval * velocityOf(before, i) + fall / 2, fall});
      tally.arrive(false);
    }
  }
  return crossings;
}

double ThroughFlow::next(const Crossings& crossings) {
  lead_ += followsInflow_ ? crossings.out - crossings.in : crossings.in - crossings.out;
  variance_ += crossings.squares;
  const bool isOvertaken = lead_ > 0 && (!hasBegun_ || lead_ * lead_ > 9 * variance_);
  followsInflow_ = followsInflow_ != isOvertaken;
  if (isOvertaken || lead_ <= 0) {
    lead_ = variance_ = 0;
  }
  hasBegun_ = hasBegun_ || crossings.squares > 0;
  return followsInflow_ ? crossings.in : crossings.out;
}

}  // namespace pm::bulk
