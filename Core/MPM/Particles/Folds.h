#pragma once

#include <unordered_map>

#include "Core/MPM/Grid/HeldLine.h"
#include "Core/MPM/Inflow/Inflow.h"
#include "Core/MPM/Particles/ParticleStore.h"

namespace pm::mpm {

class PatchGraph;

/// Divides a solid into parts while it is folded onto itself, so that its two sides meet by
/// contact.
///
/// The solids are cut into patches, which are boxes in their shape at rest, and one particle marks
/// where each is. Two patches are apart if they have come near each other, and the way between them
/// through the material is a detour. The parts follow from the places alone, and need no state.
class Folds {
 public:
  Folds() = default;
  /// It passes over solids that break. heldParts() will be asked about `heldIds`.
  Folds(const SeededPoints& seededPoints, const std::vector<int>& heldIds);

  /// Returns whether the parts may have changed, and if so sets `links`.
  bool find(const ParticleStore& store, const GlobalIds& globalIds, const Inflow& inflow,
            int threads, PartLinks& links);
  /// By slot; nothing if all on all ranks have the right one.
  std::optional<std::vector<int>> labels(const ParticleStore& store, const GlobalIds& globalIds,
                                         const Inflow& inflow) const;
  /// What has become of some of the `seeded` parts, around a particle.
  PartSet heldParts(int id, PartSet seeded) const;

 private:
  static constexpr int noMember = -1;

  struct Patch {
    int group;
    std::array<int, 3> box;
    int marker;  ///< Its id.
    int part;    ///< The marker's, as it was seeded.
    Vector3 rest;
    double offCentre;
  };
  /// A patch, and a label that some of its particles were seeded with.
  using Member = std::array<int, 2>;
  /// Where a patch is now. Those of a solid that was seeded count as of copy −1.
  struct Mark {
    int copy;
    int patch;
    int piece;
    Vector3 place;
  };
  class Bent;

  void choosePatches(const SeededPoints& seededPoints, const std::vector<bool>& canFold);
  std::vector<Mark> marksOf(const ParticleStore& store, const GlobalIds& globalIds,
                            const Inflow& inflow) const;
  void relabel(int copy, int firstPatch, PatchGraph& graph, int& count, PartLinks& links);
  int labelAt(int copy, int member) const;

  Space space_{};
  Parts seeded_;                 ///< Without their labels.
  std::vector<Patch> patches_;   ///< Of all ranks, by group and box.
  std::vector<Member> members_;  ///< Of all ranks, in order.
  std::vector<int> memberOfIndex_;
  std::unordered_map<int, int> patchOfId_;  ///< Of markers, and of held particles.
  std::vector<bool> isMarker_;              ///< By id.
  std::map<std::pair<int, int>, int>
      labels_;  ///< By copy and member, of the solids that are folded.
};

}  // namespace pm::mpm
