#include "Core/FEA/Mesh/CurveNodes.h"

#include <algorithm>
#include <map>

namespace pm::fea {
namespace {

// Steps by the distance to the region, so as not to pass over a small one.
void addBorders(const Curve& curve, const Region& region, double size, Points& borders) {
  const auto pointAt = [&](double distance) { return curve.at(distance); };
  double away = region(curve.at(0));
  for (double at = 0; at < curve.length();) {
    const double next = std::min(
        at + (away > 0 ? std::clamp(away, size / 256, size / 4) : size / 16), curve.length());
    const double nextAway = region(curve.at(next));
    if ((away > 0) != (nextAway > 0)) {
      borders.push_back(curve.at(borderBetween(at, next, region, pointAt)));
    }
    at = next;
    away = nextAway;
  }
}

// Of places within `gap` of each other, the first.
Points distinct(const Points& places, double gap) {
  const BoxTree tree(places);
  std::vector<bool> isRepeat(places.size());
  Points kept;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!isRepeat[i]) {
      kept.push_back(places[i]);
      for (const int other : tree.within(places[i], gap)) {
        isRepeat[other] = true;
      }
    }
  }
  return kept;
}

// The corners on a curve, by distance along it. Some may be those of another body.
std::map<double, int> stopsOn(const Curve& curve, const Points& corners, const BoxTree& tree,
                              double gap) {
  const int first = tree.nearest(curve.points.front(), 1).front().item;
  const int last = tree.nearest(curve.points.back(), 1).front().item;
  std::map<int, std::pair<double, double>> passes;  // How near the curve comes, and where.
  for (std::size_t i = 1; i < curve.points.size(); ++i) {
    const Facet piece = segment(curve.points[i - 1], curve.points[i]);
    for (const int corner :
         tree.within(centreOf(piece, 2), (piece[1] - piece[0]).norm() / 2 + gap)) {
      const Vector3 foot = nearestOn(piece, corners[corner]);
      const std::pair pass((foot - corners[corner]).norm(),
                           curve.distances[i - 1] + (foot - piece[0]).norm());
      if (pass.first <= gap && corner != first && corner != last) {
        auto& nearest = passes.try_emplace(corner, pass).first->second;
        nearest = std::min(nearest, pass);
      }
    }
  }
  std::map<double, int> stops = {{0, first}, {curve.length(), last}};
  for (const auto& [corner, pass] : passes) {
    stops.emplace(pass.second, corner);
  }
  return stops;
}

// Into parts that are alike in length over the local size.
void divide(const Segment& whole, const Features& features, CurveNodes& result) {
  std::vector<double> steps = {whole.start};
  while (steps.back() < whole.end) {
    steps.push_back(steps.back() + features.sizeAt(whole.curve->at(steps.back())) / 8);
  }
  const double total = static_cast<double>(steps.size() - 1) -
                       (steps.back() - whole.end) / (steps.back() - steps[steps.size() - 2]);
  const bool isLoop = whole.nodes[0] == whole.nodes[1];
  const int parts = std::max(static_cast<int>(std::ceil(total / 8 - 0.2)), isLoop ? 3 : 1);
  Segment rest = whole;
  for (int part = 1; part < parts; ++part) {
    const double place = total * part / parts;
    const auto step = static_cast<std::size_t>(place);
    const double distance =
        steps[step] + (place - std::floor(place)) * (steps[step + 1] - steps[step]);
    const int node = static_cast<int>(result.nodes.size());
    result.nodes.push_back(whole.curve->at(distance));
    result.segments.push_back({{rest.nodes[0], node}, whole.curve, rest.start, distance});
    rest.nodes[0] = node;
    rest.start = distance;
  }
  result.segments.push_back(rest);
}

}  // namespace

CurveNodes::CurveNodes(const Domain& domain, const Features& features) {
  if (features.curves().empty()) {
    return;
  }
  Points corners;
  for (const Curve& curve : features.curves()) {
    corners.insert(corners.end(), {curve.points.front(), curve.points.back()});
  }
  for (const Curve& curve : features.curves()) {
    for (const Region& region : domain.regions()) {
      addBorders(curve, region, domain.size(), corners);
    }
  }
  const double gap = domain.leastGap();
  nodes = corners = distinct(corners, gap);
  const BoxTree tree(corners);

  std::map<std::pair<int, int>, Points> middles;  // Bonded bodies bring their common edges twice.
  for (const Curve& curve : features.curves()) {
    const std::map<double, int> stops = stopsOn(curve, corners, tree, gap);
    for (auto from = stops.begin(), to = std::next(from); to != stops.end(); ++from, ++to) {
      const Segment whole{{from->second, to->second}, &curve, from->first, to->first};
      Points& earlier = middles[std::minmax(from->second, to->second)];
      const auto isSame = [&](const Vector3& middle) {
        return (middle - whole.middle()).norm() <= 2 * gap;
      };
      const bool isPoint = from->second == to->second && whole.end - whole.start < 8 * gap;
      if (!isPoint && std::none_of(earlier.begin(), earlier.end(), isSame)) {
        earlier.push_back(whole.middle());
        divide(whole, features, *this);
      }
    }
  }
}

}  // namespace pm::fea
