#include "Core/Stepping/NodalConstraints.h"

#include <map>

#include "Core/Model/Error.h"

namespace pm {

NodalConstraints::NodalConstraints(const Model& model, Ties tied,
                                   const std::function<std::vector<int>(const Support&)>& heldBy,
                                   const std::function<std::vector<Push>(const Load&)>& pushesOf)
    : ties(std::move(tied)) {
  std::map<int, std::vector<int>> partners;
  for (const std::vector<int>& tie : ties) {
    for (const int particle : tie) {
      partners[particle] = tie;
    }
  }
  std::map<std::pair<int, int>, int> holders;  // Where supports overlap, the later one holds.
  for (int index = 0; index < static_cast<int>(model.supports.size()); ++index) {
    const Support& support = model.supports[index];
    for (const int held : about(text("Support ", index), [&] { return heldBy(support); })) {
      for (const int particle : partners.try_emplace(held, 1, held).first->second) {
        for (int axis = 0; axis < model.dimension; ++axis) {
          if (support.fixedAxes[axis]) {
            holders[{particle, axis}] = index;
          }
        }
      }
    }
  }
  for (const auto& [freedom, support] : holders) {
    holds.push_back({freedom.first, freedom.second, support});
  }

  for (int index = 0; index < static_cast<int>(model.loads.size()); ++index) {
    for (Push push : about(text("Load ", index), [&] { return pushesOf(model.loads[index]); })) {
      push.load = index;
      pushes.push_back(push);
    }
  }
  std::stable_sort(pushes.begin(), pushes.end(),
                   [](const Push& a, const Push& b) { return a.particle < b.particle; });
}

void NodalConstraints::transferSeeding(const Archive& archive, const Model& model,
                                       int particleCount) {
  archive.rows("Holds")("", holds);
  archive.rows("Pushes")("", pushes);
  archive.rows("Ties").nested("Particle", ties);
  pressed.transferSeeding(archive, model, particleCount);
  for (const Hold& hold : holds) {
    requireWithin(hold.particle, particleCount);
    requireWithin(hold.axis, model.dimension);
    requireWithin(hold.support, model.supports.size());
  }
  for (const Push& push : pushes) {
    requireWithin(push.particle, particleCount);
    requireWithin(push.load, model.loads.size());
  }
  for (const std::vector<int>& tie : ties) {
    requireFit(!tie.empty());
    requireAllWithin(tie, particleCount);
  }
}

}  // namespace pm
