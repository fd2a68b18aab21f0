#include "Core/Parallel/BodyOwnership.h"

namespace pm {

Eigen::ArrayXd BodyOwnership::ownOr(Eigen::ArrayXd values, double other) const {
  for (Eigen::Index i = 0; i < static_cast<Eigen::Index>(owners.size()); ++i) {
    values[i] = owns(i) ? values[i] : other;
  }
  return values;
}

double BodyOwnership::first(const Eigen::ArrayXd& values) const {
  const Eigen::Index index = std::lower_bound(numbers.begin(), numbers.end(), 0) - numbers.begin();
  const bool isHere =
      index < values.size() && owns(index) && (numbers.empty() || numbers[index] == 0);
  return ranks.sum(isHere ? values[index] : 0);
}

void BodyOwnership::forAll(int countHere, const std::function<void(int)>& visit) const {
  int index = 0;
  for (int number = 0; number < (ranks.areSeveral() ? total : countHere); ++number) {
    while (index < static_cast<int>(numbers.size()) && numbers[index] < number) {
      ++index;
    }
    visit(!ranks.areSeveral()                             ? number
          : index < countHere && numbers[index] == number ? index
                                                          : -1);
  }
}

}  // namespace pm
