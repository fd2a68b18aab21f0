#pragma once

#include "Core/Math/Geometry.h"

namespace pm::dem {

/// Forces on a few of many sites, at a cost that follows the few.
class SiteForces {
 public:
  explicit SiteForces(int siteCount) : siteCount_(siteCount) {}

  void add(int site, const Vector3& force) {
    places_.resize(siteCount_, -1);
    if (places_[site] < 0) {
      places_[site] = static_cast<int>(entries_.size());
      entries_.emplace_back(site, Vector3::Zero());
    }
    entries_[places_[site]].second += force;
  }
  void clear() {
    for (const auto& entry : entries_) {
      places_[entry.first] = -1;
    }
    entries_.clear();
  }

  Vector3 on(int site) const {
    return entries_.empty() || places_[site] < 0 ? Vector3::Zero() : entries_[places_[site]].second;
  }
  /// Calls visit(site, force) for those from `first` to before `end`.
  template <class Visit>
  void forSites(int first, int end, const Visit& visit) const {
    for (int site = first; site < end && !entries_.empty(); ++site) {
      if (places_[site] >= 0) {
        visit(site, entries_[places_[site]].second);
      }
    }
  }
  /// In the order in which the sites first had one.
  const std::vector<std::pair<int, Vector3>>& entries() const { return entries_; }

 private:
  int siteCount_;
  std::vector<int> places_;
  std::vector<std::pair<int, Vector3>> entries_;
};

}  // namespace pm::dem
