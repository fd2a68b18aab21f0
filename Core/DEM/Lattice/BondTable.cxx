#include "Core/DEM/Lattice/BondTable.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"

namespace pm::dem {
namespace {

using Pack = std::array<double, groupSize>;

struct PackHash {
  std::size_t operator()(const Pack& pack) const {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(pack.data()), sizeof pack});
  }
};

struct Link {
  int bond = -1;
  int neighbour = 0;
};
using SlotLinks = std::array<Link, groupSize>;

class TableBuilder {
 public:
  TableBuilder(const Network& network, BondTable& table) : network_(network), table_(table) {
    packs_.emplace(Pack{}, 0);
    table_.coefficients.resize(groupSize);
  }

  void addGroup(int first, bool shares) {
    offsets_.clear();
    std::size_t mostBonds = 0;
    forEachLink(first, [&](int lane, std::size_t rank, const Link& link) {
      // In a lattice most repeat the first lane's.
      if (rank >= offsets_.size() || offsets_[rank] != link.neighbour - lane) {
        offsets_.push_back(link.neighbour - lane);
      }
      mostBonds = std::max(mostBonds, rank + 1);
    });
    std::sort(offsets_.begin(), offsets_.end());
    offsets_.erase(std::unique(offsets_.begin(), offsets_.end()), offsets_.end());

    // Plain loads beat gathers even when they take twice the slots, as where two rows meet.
    const bool inRows = offsets_.size() <= 2 * mostBonds;
    links_.assign(inRows ? offsets_.size() : mostBonds, {});
    forEachLink(first, [&](int lane, std::size_t rank, const Link& link) {
      const auto isBefore = [&](int offset) { return offset < link.neighbour - lane; };
      links_[inRows ? std::count_if(offsets_.begin(), offsets_.end(), isBefore) : rank][lane] =
          link;
    });
    slots_.resize(links_.size());
    for (std::size_t slot = 0; slot < links_.size(); ++slot) {
      slots_[slot] =
          slotOf(links_[slot], inRows ? offsets_[slot] - first : 0, inRows, slots_[slot]);
    }
    const int end = static_cast<int>(table_.slots.size());
    int start = end;
    if (shares && inRows) {
      key_.assign(reinterpret_cast<const char*>(slots_.data()), slots_.size() * sizeof(BondSlot));
      start = starts_.try_emplace(key_, end).first->second;
    }
    if (start == end) {
      table_.slots.insert(table_.slots.end(), slots_.begin(), slots_.end());
    }
    table_.ranges.push_back({start, start + static_cast<int>(slots_.size())});
  }

 private:
  template <class Visit>
  void forEachLink(int first, const Visit& visit) const {
    for (int id = first; id < std::min(first + groupSize, network_.siteEnd()); ++id) {
      std::size_t rank = 0;
      network_.forEachBond(id, [&](int bond, int other) {
        visit(id - first, rank++, Link{bond, other});
      });
    }
  }

  // In a uniform lattice it is `like` the same slot of the group before.
  BondSlot slotOf(const SlotLinks& links, int offset, bool inRows, const BondSlot& like) {
    const int list = inRows ? -1 : static_cast<int>(table_.neighbourLists.size());
    Pack stiffness{};
    Pack restLength{};
    Pack area{};
    Pack dashpot{};
    for (int lane = 0; lane < groupSize; ++lane) {
      if (!inRows) {
        table_.neighbourLists.push_back(links[lane].neighbour);
      }
      if (links[lane].bond >= 0) {
        const Bond& bond = network_.bonds[links[lane].bond];
        stiffness[lane] = bond.stiffness;
        restLength[lane] = bond.restLength;
        area[lane] = bond.area;
        dashpot[lane] = network_.dashpot(bond);
      }
    }
    return {offset,
            list,
            intern(stiffness, like.stiffness),
            intern(restLength, like.restLength),
            intern(area, like.area),
            intern(dashpot, like.dashpot)};
  }

  // A uniform lattice has few distinct packs, which then stay in cache.
  std::uint32_t intern(const Pack& pack, std::uint32_t guess) {
    if (std::equal(pack.begin(), pack.end(), &table_.coefficients[guess])) {
      return guess;
    }
    const auto [entry, isNew] = packs_.try_emplace(pack, table_.coefficients.size());
    if (isNew) {
      table_.coefficients.insert(table_.coefficients.end(), pack.begin(), pack.end());
    }
    return entry->second;
  }

  const Network& network_;
  BondTable& table_;
  std::unordered_map<Pack, std::uint32_t, PackHash> packs_;
  std::vector<int> offsets_;
  std::vector<SlotLinks> links_;
  std::vector<BondSlot> slots_;
  std::string key_;
  std::unordered_map<std::string, int> starts_;  // By the bytes of a group's slots.
};

void append(const BondTable& part, BondTable& table) {
  const int start = static_cast<int>(table.slots.size());
  for (const SlotRange& range : part.ranges) {
    table.ranges.push_back({start + range.first, start + range.end});
  }
  for (BondSlot slot : part.slots) {
    for (std::uint32_t* pack : {&slot.stiffness, &slot.restLength, &slot.area, &slot.dashpot}) {
      *pack += *pack == 0 ? 0 : table.coefficients.size();
    }
    slot.neighbourList +=
        slot.neighbourList < 0 ? 0 : static_cast<int>(table.neighbourLists.size());
    table.slots.push_back(slot);
  }
  table.coefficients.insert(table.coefficients.end(), part.coefficients.begin(),
                            part.coefficients.end());
  table.neighbourLists.insert(table.neighbourLists.end(), part.neighbourLists.begin(),
                              part.neighbourLists.end());
}

}  // namespace

BondTable::BondTable(const Network& network, bool canChange, int threads) {
  constexpr int sitesInPart = 4096 * groupSize;
  std::vector<BondTable> parts(network.siteEnd() / sitesInPart + 1);
  parallelFor(static_cast<int>(parts.size()), threads, [&](int part) {
    TableBuilder builder(network, parts[part]);
    const int end = std::min(network.siteEnd(), (part + 1) * sitesInPart);
    for (int first = part * sitesInPart; first < end; first += groupSize) {
      builder.addGroup(first, !canChange);
    }
  });
  std::size_t slotCount = 0;
  std::size_t coefficientCount = 0;
  for (const BondTable& part : parts) {
    slotCount += part.slots.size();
    coefficientCount += part.coefficients.size();
  }
  reserveLarge(slots, slotCount);
  coefficients.reserve(coefficientCount);
  for (BondTable& part : parts) {
    append(std::exchange(part, {}), *this);
  }
  sharedCoefficients = coefficients.size();
}

void BondTable::makeOwn(std::uint32_t& pack) {
  if (pack < sharedCoefficients) {
    const std::size_t own = coefficients.size();
    if (own > UINT32_MAX - groupSize) {
      throw Error("The lattice has too many bonds that can break. Raise Spacing.");
    }
    coefficients.resize(own + groupSize);
    std::copy_n(&coefficients[pack], groupSize, &coefficients[own]);
    pack = static_cast<std::uint32_t>(own);
  }
}

void BondTable::unshare() {
  for (BondSlot& slot : slots) {
    for (std::uint32_t* pack : {&slot.stiffness, &slot.area, &slot.dashpot}) {
      if (*pack != 0) {
        makeOwn(*pack);
      }
    }
  }
}

void BondTable::update(const Network& network, const Bond& bond) {
  for (const auto& [from, to] : {std::pair(bond.first, bond.second), {bond.second, bond.first}}) {
    const int lane = from % groupSize;
    const auto set = [&](std::uint32_t& pack, double value) {
      if (coefficients[pack + lane] != value) {
        makeOwn(pack);
        coefficients[pack + lane] = value;
      }
    };
    if (const int slot = view().slotOf(from, to); slot >= 0) {
      set(slots[slot].stiffness, bond.stiffness);
      set(slots[slot].area, bond.area);
      set(slots[slot].dashpot, network.dashpot(bond));
    }
  }
}

}  // namespace pm::dem
