#pragma once

#include <map>
#include <numeric>

#include "Core/MPM/Particles/Parts.h"
#include "Core/Math/DisjointSets.h"

namespace pm::mpm {

/// Sets of patches of a solid, and how each stands to those beside it.
class PatchGraph {
 public:
  enum class Relation { Linked, Apart };

  explicit PatchGraph(std::size_t count) : sets_(count), names_(count), relations_(count) {
    std::iota(names_.begin(), names_.end(), 0);
  }

  /// Before any merge. The first relation of two patches holds.
  void relate(int a, int b, Relation relation) {
    relations_[a].try_emplace(b, relation);
    relations_[b].try_emplace(a, relation);
  }

  /// Of the set that a patch is in.
  int nameOf(int patch) { return names_[sets_.find(patch)]; }
  const std::map<int, Relation>& relationsOf(int patch) { return relations_[nameOf(patch)]; }

  bool areApart(int a, int b) {
    const auto found = relationsOf(a).find(nameOf(b));
    return found != relationsOf(a).end() && found->second == Relation::Apart;
  }

  /// Unless they are apart, or a third set is apart from one and linked to the other.
  void merge(int a, int b) {
    if (relationsOf(a).size() < relationsOf(b).size()) {
      std::swap(a, b);
    }
    const int kept = nameOf(a);
    const int lost = nameOf(b);
    const auto disagrees = [&](const auto& entry) {
      const auto found = relations_[kept].find(entry.first);
      return found != relations_[kept].end() && found->second != entry.second;
    };
    if (kept == lost || areApart(a, b) ||
        std::any_of(relations_[lost].begin(), relations_[lost].end(), disagrees)) {
      return;
    }
    for (const auto& [other, relation] : relations_[lost]) {
      relations_[other].erase(lost);
      if (other != kept) {
        relate(kept, other, relation);
      }
    }
    relations_[lost].clear();
    sets_.join(a, b);
    names_[sets_.find(a)] = kept;
  }

  /// Makes each set a part, with the numbers that follow `count`. Returns the part of each patch.
  std::vector<int> number(int& count, PartLinks& links) {
    const int patchCount = static_cast<int>(names_.size());
    std::vector<int> parts(patchCount);
    for (int patch = 0; patch < patchCount; ++patch) {
      parts[patch] = nameOf(patch) == patch ? ++count : commonPart;
    }
    for (int patch = 0; patch < patchCount; ++patch) {
      parts[patch] = parts[nameOf(patch)];
      for (const auto& [other, relation] : relations_[patch]) {
        if (other > patch && relation == Relation::Linked) {
          links.pairs.push_back({parts[patch], parts[other]});
        }
      }
    }
    return parts;
  }

 private:
  DisjointSets sets_;
  std::vector<int> names_;
  std::vector<std::map<int, Relation>> relations_;  ///< By name.
};

}  // namespace pm::mpm
