#include "Core/FEA/Mesh/Features.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace pm::fea {
namespace {

constexpr double degree = M_PI / 180;

// The angle through which one element may bend, and the least that refinement takes it to.
constexpr double bendInElement(int dimension) { return (dimension == 2 ? 10 : 30) * degree; }
constexpr double finestBend(int dimension) { return (dimension == 2 ? 3 : 8) * degree; }

// By how much two ways from one place fall short of being opposite.
double bendBetween(const Vector3& a, const Vector3& b) {
  return a.isZero(0) || b.isZero(0) ? 0 : std::atan2(a.cross(b).norm(), -a.dot(b));
}

// The way into a part of a facet from its edge, as long as the whole facet is wide. The part itself
// may be a sliver, which tells nothing of the surface.
Vector3 heightAcross(const Facet& whole, const Vector3& edge) {
  const Vector3 inward = areaVector(whole, 3).cross(edge).normalized();
  const Vector3 heights(0, inward.dot(whole[1] - whole[0]), inward.dot(whole[2] - whole[0]));
  return (heights.maxCoeff() - heights.minCoeff()) * inward;
}

}  // namespace

Vector3 Curve::at(double distance) const {
  const std::size_t end =
      std::upper_bound(distances.begin() + 1, distances.end() - 1, distance) - distances.begin();
  const double share = (distance - distances[end - 1]) / (distances[end] - distances[end - 1]);
  return points[end - 1] + share * (points[end] - points[end - 1]);
}

Features::Features(const Domain& domain)
    : domain_(domain), dimension_(domain.dimension()), size_(domain.size()) {
  for (const Shape* shape : domain.shapes()) {
    addCurvesOf(shape->boundary, shape->uncutFacets);
  }
  const std::size_t outerCurves = curves_.size();
  addCurvesOf(domain.cracks(), {});
  for (std::size_t curve = outerCurves; curve < curves_.size(); ++curve) {
    noteFront(curves_[curve]);
  }
  requests_.finish();
  bends_.finish();
  if (!kinks_.empty()) {
    kinkTree_.emplace(kinks_);
  }
}

void Features::addCurvesOf(const std::vector<Facet>& surface, const std::vector<Facet>& uncut) {
  std::map<std::array<double, 3>, int> numbers;
  Points points;
  std::vector<std::array<int, 3>> facets;
  std::vector<Edge> outline;
  for (const Facet& facet : surface) {
    std::array<int, 3>& corners = facets.emplace_back();
    for (int corner = 0; corner < 3; ++corner) {
      const Vector3& point = facet[corner];
      const auto [entry, isNew] =
          numbers.try_emplace({point.x(), point.y(), point.z()}, points.size());
      if (isNew) {
        points.push_back(point);
      }
      corners[corner] = entry->second;
    }
    outline.push_back({corners[0], corners[1]});
  }
  addCurves(dimension_ == 2 ? outline : sharpEdges(facets, points, uncut), points);
}

// A slight bend between large facets is meant; between small ones it stands for a curve.
bool Features::isSharp(double bend, double shorterSide) const {
  return bend > 29 * degree || (bend > 2 * degree && shorterSide > size_);
}

void Features::askSize(const Vector3& place, double size) {
  if (size < size_) {
    requests_.add(place, std::max(size, size_ / (dimension_ == 2 ? 32 : 4)));
  }
}

// How far a crack opens depends on the cells at its front, however short it is.
void Features::noteFront(const Curve& rim) {
  const double size =
      std::max(std::min(size_ / 6, rim.length() / (dimension_ == 2 ? 128 : 16)), finestSize());
  const int count = dimension_ == 2 ? 1 : static_cast<int>(rim.length() / size) + 1;
  for (int i = 0; i <= count; ++i) {
    bends_.add(rim.at(rim.length() * i / count), size);
  }
}

// Facets of like width that bend a little stand for a curve, even if each has several elements.
void Features::noteKink(const Facet& ridge, const Vector3& back, const Vector3& ahead) {
  const auto [narrow, wide] = std::minmax({back.norm(), ahead.norm()});
  if (const double bend = bendBetween(back, ahead);
      bend > 0.01 * degree && bend < 16 * degree && wide < 4 * narrow) {
    kinks_.push_back(ridge);
    facetWidths_.push_back(narrow);
  }
}

// Stress gathers only where the surface is concave. Cells much smaller than the facets, which
// reach `back` and `ahead` of the ridge, would show the kinks between those.
void Features::noteBend(const Facet& ridge, const Vector3& back, const Vector3& ahead) {
  const double width = std::min(back.norm(), ahead.norm());
  const double bend = bendBetween(back, ahead);
  const double size =
      bend > 0 ? std::max({finestBend(dimension_) * width / bend, width, finestSize()}) : size_;
  const Vector3 hollow = (back.normalized() + ahead.normalized()).normalized();
  if (size >= size_ || domain_.bodyAt(centreOf(ridge, 2) + 0.1 * width * hollow) >= 0) {
    return;
  }
  const Vector3 way = ridge[1] - ridge[0];
  const int count = static_cast<int>(way.norm() / size) + 1;
  for (int i = 0; i < count; ++i) {
    bends_.add(ridge[0] + (i + 0.5) / count * way, size);
  }
}

std::vector<Features::Edge> Features::sharpEdges(const std::vector<std::array<int, 3>>& facets,
                                                 const Points& points,
                                                 const std::vector<Facet>& uncut) {
  std::map<Edge, Points> heights;  // From each edge to the far corners of its facets.
  for (std::size_t i = 0; i < facets.size(); ++i) {
    const std::array<int, 3>& facet = facets[i];
    for (int corner = 0; corner < 3; ++corner) {
      const auto [from, to] = std::minmax(facet[corner], facet[(corner + 1) % 3]);
      const Vector3 along = (points[to] - points[from]).normalized();
      const Vector3 way = points[facet[(corner + 2) % 3]] - points[from];
      const Vector3 height = way - way.dot(along) * along;
      heights[{from, to}].emplace_back(
          !uncut.empty() ? heightAcross(uncut[i], from == facet[corner] ? along : -along)
          : height.norm() > 1e-5 * way.norm() ? height
                                              : Vector3::Zero());
    }
  }
  std::vector<Edge> sharp;
  for (const auto& [edge, sides] : heights) {
    if (sides.size() == 1 && !uncut.empty()) {
      continue;  // A hairline gap that the cutting left.
    }
    const double bend = sides.size() == 2 ? bendBetween(sides[0], sides[1]) : M_PI;
    noteKink(segment(points[edge[0]], points[edge[1]]), sides.front(), sides.back());
    if (isSharp(bend, std::min(sides.front().norm(), sides.back().norm()))) {
      sharp.push_back(edge);
      continue;
    }
    noteBend(segment(points[edge[0]], points[edge[1]]), sides[0], sides[1]);
    if (const double size = bendInElement(3) * (sides[0].norm() + sides[1].norm()) / 2 / bend;
        size < size_) {
      const Vector3 way = points[edge[1]] - points[edge[0]];
      const int count = static_cast<int>(std::ceil(2 * way.norm() / size_));
      for (int i = 0; i < count; ++i) {
        askSize(points[edge[0]] + (i + 0.5) / count * way, size);
      }
    }
  }
  return sharp;
}

void Features::addCurves(const std::vector<Edge>& edges, const Points& points) {
  std::vector<std::vector<int>> links(points.size());
  for (const auto& [from, to] : edges) {
    if (from != to) {
      links[from].push_back(to);
      links[to].push_back(from);
    }
  }
  std::vector<bool> isCorner(points.size(), true);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (links[i].size() == 2) {
      const Vector3 back = points[links[i][0]] - points[i];
      const Vector3 ahead = points[links[i][1]] - points[i];
      const double bend = bendBetween(back, ahead);
      const double shorter = std::min(back.norm(), ahead.norm());
      // Where a straight run meets a curve, samples must not cut the curve's start.
      isCorner[i] =
          isSharp(bend, shorter) ||
          (bend > 2 * degree && std::max(back.norm(), ahead.norm()) > std::max(size_, 4 * shorter));
      if (dimension_ == 2) {
        noteKink(segment(points[i], points[i]), back, ahead);
      }
      if (!isSharp(bend, shorter)) {
        askSize(points[i], bendInElement(dimension_) * (back.norm() + ahead.norm()) / 2 / bend);
        if (dimension_ == 2) {
          noteBend(segment(points[i], points[i]), back, ahead);
        }
      }
    }
  }
  const auto follow = [&](int at) {
    Curve curve{{points[at]}, {0}};
    do {
      const int next = links[at].back();
      links[at].pop_back();
      links[next].erase(std::find(links[next].begin(), links[next].end(), at));
      curve.distances.push_back(curve.length() + (points[next] - points[at]).norm());
      curve.points.push_back(points[at = next]);
    } while (!isCorner[at] && !links[at].empty());
    askSize(curve.at(curve.length() / 2), 2 * curve.length());
    curves_.push_back(std::move(curve));
  };
  // Closed curves with no corner come last, and start anywhere.
  for (const bool fromCorners : {true, false}) {
    for (int start = 0; start < static_cast<int>(points.size()); ++start) {
      while (isCorner[start] == fromCorners && !links[start].empty()) {
        follow(start);
      }
    }
  }
}

double Features::facetWidthAt(const Vector3& place) const {
  if (!kinkTree_) {
    return 0;
  }
  const auto [distance, kink] = kinkTree_->nearest(place, 1).front();
  return distance < facetWidths_[kink] ? facetWidths_[kink] : 0;
}

double Features::sizeAt(const Vector3& place) const {
  return std::min({size_, domain_.refinedSizeAt(place), requests_.at(place, dimension_)});
}

}  // namespace pm::fea
