// How Lattices are shared among ranks. A site stays with the rank that seeded it. In the margin the
// others' sites stand still, and are put where their owners have them.
#include "Core/DEM/Lattice/Lattices.h"

namespace pm::dem {

// By id: how many bonds away the nearest own site is, as far as it matters.
std::vector<char> Lattices::bondsFromOwn() const {
  constexpr char far = 3;
  std::vector<char> distances(network_.siteEnd());
  for (int id = 0; id < network_.siteEnd(); ++id) {
    distances[id] = globalIds_.owns(id) ? 0 : far;
  }
  for (char ring = 1; ring < far; ++ring) {
    for (int id = 0; id < network_.siteEnd(); ++id) {
      if (distances[id] == far) {
        network_.forEachBond(id, [&](int /*bond*/, int other) {
          distances[id] = distances[other] == ring - 1 ? ring : distances[id];
        });
      }
    }
  }
  return distances;
}

void Lattices::refresh(const Halo& halo, bool withVelocities) {
  const auto forArrays = [&](const auto& visit) {
    for (int axis = 0; axis < model_.dimension; ++axis) {
      visit(position_[axis]);
      if (withVelocities) {
        visit(velocity_[axis]);
      }
    }
  };
  std::vector<double> values;
  halo.swap(
      [&](const Halo::Border& border, Buffer& buffer) {
        values.resize(border.sent.size());
        forArrays([&](const PaddedArray& array) {
          std::transform(border.sent.begin(), border.sent.end(), values.begin(),
                         [&](int id) { return array[id]; });
          buffer.put(values.data(), values.size());
        });
      },
      [&](const Halo::Border& border, Buffer& buffer, int /*rank*/) {
        values.resize(border.received.size());
        forArrays([&](PaddedArray& array) {
          buffer.take(values.data(), values.size());
          for (std::size_t i = 0; i < values.size(); ++i) {
            array[border.received[i]] = values[i];
          }
        });
      });
}

void Lattices::refreshMargin() { refresh(margin_, true); }

void Lattices::agree() {
  std::array all = {extremes_.squaredSpeed, extremes_.stiffening};
  globalIds_.ranks().maximise(all.data(), all.size());
  extremes_ = {all[0], all[1]};
}

void Lattices::learn(const DamageUpdate& news, bool winsTie, std::vector<int>& changed) {
  const int first = globalIds_.indexOf(news.first);
  const int second = globalIds_.indexOf(news.second);
  if (first >= 0) {
    network_.forEachBond(first, [&](int bond, int other) {
      if (other == second && fracture_.merge(bond, news.share, news.spent, winsTie)) {
        changed.push_back(bond);
      }
    });
  }
}

void Lattices::shareDamage(std::vector<int>& changed) {
  margin_.swap(
      [&](const Halo::Border& border, Buffer& buffer) {
        const auto isSent = [&](int id) {
          return std::binary_search(border.sent.begin(), border.sent.end(), id);
        };
        for (const int index : changed) {
          const auto& [number, bond, share, spent] = fracture_.damageOf(index);
          if (isSent(bond.first) || isSent(bond.second)) {
            buffer.put(DamageUpdate{globalIds_.idOf(bond.first), globalIds_.idOf(bond.second),
                                    share, spent});
          }
        }
      },
      [&](const Halo::Border& /*border*/, Buffer& buffer, int rank) {
        while (buffer.hasMore()) {
          learn(buffer.take<DamageUpdate>(), rank < globalIds_.ranks().rank(), changed);
        }
      });
  fracture_.endStep();
}

Lattices::Motion Lattices::Saved::motionOf(int id) const {
  Motion motion{Vector3::Zero(), Vector3::Zero()};
  for (int axis = 0; axis < 3 && id + groupSize < static_cast<int>(position[axis].size()); ++axis) {
    motion.position[axis] = position[axis][id + groupSize];
    motion.velocity[axis] = velocity[axis][id + groupSize];
  }
  return motion;
}

void Lattices::clear() {
  for (int id = 0; id < network_.siteEnd(); ++id) {
    stop(id);
  }
  std::vector<int> changed;
  fracture_.heal(changed);
  updateTable(changed);
}

// It reads what transferState lists, in that order.
Lattices::Saved Lattices::addTotalsFrom(Archive& archive) {
  Saved saved;
  archive(extremes_);
  archive.read<std::vector<double>>();
  archive.read<std::vector<double>>();
  for (int axis = 0; axis < model_.dimension; ++axis) {
    archive(saved.position[axis]);
    archive(saved.velocity[axis]);
    archive.require(saved.position[axis].size() == saved.position[0].size() &&
                    saved.velocity[axis].size() == saved.position[0].size());
  }
  saved.damages = fracture_.addEnergyFrom(archive);
  return saved;
}

void Lattices::setMotion(int id, const Motion& motion) {
  for (int axis = 0; axis < model_.dimension; ++axis) {
    position_[axis][id] = motion.position[axis];
    velocity_[axis][id] = motion.velocity[axis];
  }
  inverseMass_[id] = 1 / network_.particles.masses[id];
}

void Lattices::finishAdopting(const std::vector<DamageUpdate>& damages) {
  extremes_ = globalIds_.ranks().fromFirst(extremes_);
  for (std::size_t i = 0; i < heldVelocities_.size(); ++i) {
    heldVelocities_[i] = velocity_[constraints_.holds[i].axis][constraints_.holds[i].particle];
  }
  std::vector<int> changed;
  for (const DamageUpdate& news : damages) {
    learn(news, false, changed);
  }
  shareDamage(changed);
  updateTable(changed);
  refreshMargin();
}

}  // namespace pm::dem
