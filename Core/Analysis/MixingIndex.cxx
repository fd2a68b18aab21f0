#include "Core/Analysis/MixingIndex.h"

#include <map>
#include <tuple>

#include "Core/Math/Random.h"

namespace pm::bulk {
namespace {

// The samples are runs of grains, as nearly equal in number as can be.
std::ptrdiff_t firstOfSample(std::ptrdiff_t sample, std::ptrdiff_t samples, std::size_t grains) {
  return sample * static_cast<std::ptrdiff_t>(grains) / samples;
}

// Halves the grains across their longest side until each run is a sample. Unlike the cells of a
// grid, none is then nearly empty.
void sortIntoSamples(std::vector<Grain>& grains, std::ptrdiff_t samples) {
  const auto startOf = [&](std::ptrdiff_t sample) {
    return grains.begin() + firstOfSample(sample, samples, grains.size());
  };
  std::vector<std::pair<std::ptrdiff_t, std::ptrdiff_t>> waiting = {{0, samples}};
  while (!waiting.empty()) {
    const auto [first, end] = waiting.back();
    waiting.pop_back();
    if (end - first < 2) {
      continue;
    }
    Box bounds;
    std::for_each(startOf(first), startOf(end), [&](auto& grain) { bounds.extend(grain.place); });
    int axis = 0;
    bounds.sizes().maxCoeff(&axis);
    const auto keyOf = [axis](const Grain& grain) {
      return std::tuple(grain.place[axis], grain.place[(axis + 1) % 3],
                        grain.place[(axis + 2) % 3]);
    };
    const std::ptrdiff_t middle = (first + end) / 2;
    std::nth_element(startOf(first), startOf(middle), startOf(end),
                     [&](const Grain& a, const Grain& b) { return keyOf(a) < keyOf(b); });
    waiting.emplace_back(first, middle);
    waiting.emplace_back(middle, end);
  }
}

// The variance of kind within the samples, times the mass. It is the variance of complete
// segregation less that between the samples, so Lacey's index is a ratio of two of these.
double varianceWithin(const std::vector<Grain>& grains, std::ptrdiff_t samples, bool areClasses) {
  double sum = 0;
  for (std::ptrdiff_t sample = 0; sample < samples; ++sample) {
    const std::ptrdiff_t first = firstOfSample(sample, samples, grains.size());
    const std::ptrdiff_t end = firstOfSample(sample + 1, samples, grains.size());
    std::map<double, double> ofClass;
    double mass = 0;
    double moment = 0;
    double squares = 0;
    for (std::ptrdiff_t i = first; i < end; ++i) {
      const double away = grains[i].kind - grains[first].kind;
      mass += grains[i].mass;
      moment += grains[i].mass * away;
      squares += grains[i].mass * away * away;
      if (areClasses) {
        ofClass[grains[i].kind] += grains[i].mass;
      }
    }
    for (const auto& [kind, own] : ofClass) {
      sum += own * (1 - own / mass);
    }
    sum += areClasses ? 0 : squares - moment * moment / mass;
  }
  return sum;
}

}  // namespace

double mixingIndex(std::vector<Grain> grains, int sampleSize) {
  const auto count = static_cast<std::ptrdiff_t>(grains.size());
  if (count < 4 || std::all_of(grains.begin(), grains.end(),
                               [&](auto& grain) { return grain.kind == grains[0].kind; })) {
    return 0;
  }
  const bool areClasses = std::all_of(grains.begin(), grains.end(), [](const Grain& grain) {
    return grain.kind == std::round(grain.kind);
  });
  const std::ptrdiff_t samples = std::max<std::ptrdiff_t>(count / sampleSize, 2);

  // The binomial variance holds only for equal grains, so the random mixture is drawn.
  std::vector<Grain> shuffled = grains;
  Random random(0, 0, Random::Places);
  const std::ptrdiff_t draws = 1 + std::min<std::ptrdiff_t>(20000 / count, 200);
  double ofRandom = 0;
  for (std::ptrdiff_t draw = 0; draw < draws; ++draw) {
    for (std::ptrdiff_t i = 1; i < count; ++i) {
      const auto other = static_cast<std::ptrdiff_t>(random.between(0, static_cast<double>(i + 1)));
      std::swap(shuffled[i], shuffled[std::min(other, i)]);
    }
    ofRandom += varianceWithin(shuffled, samples, areClasses) / static_cast<double>(draws);
  }
  sortIntoSamples(grains, samples);
  return ofRandom > 0 ? std::clamp(varianceWithin(grains, samples, areClasses) / ofRandom, 0.0, 1.0)
                      : 0;
}

}  // namespace pm::bulk
