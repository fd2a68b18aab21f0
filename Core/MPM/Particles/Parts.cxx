#include "Core/MPM/Particles/Parts.h"

#include <numeric>

#include "Core/MPM/Particles/GapFaces.h"
#include "Core/MPM/Particles/PatchGraph.h"
#include "Core/MPM/Particles/SeededPoints.h"

// Each particle at a gap starts a patch, which takes all that is nearest to it through the links.
// Patches then merge for as long as no part comes to lie both across a gap from another and linked
// to it.
namespace pm::mpm {
namespace {

constexpr int noPatch = -1;

struct PatchStart {
  int particle;
  Vector3 position;
  Vector3 normal;  // The mean of its faces', so next to nothing between two gaps.
};

bool lookAtEachOther(const PatchStart& a, const PatchStart& b) {
  return a.normal.dot(b.normal) < -0.5 && (b.position - a.position).dot(a.normal - b.normal) > 0;
}

PatchStart startOf(const GapFace& face) {
  return {face.particle, face.position, face.gap.exitNormal};
}

// Also sets the patch of each face.
std::vector<PatchStart> patchStartsOf(const std::vector<GapFace>& faces,
                                      std::vector<int>& patches) {
  std::vector<PatchStart> starts;
  int count = 0;
  for (const GapFace& face : faces) {
    if (starts.empty() || starts.back().particle != face.particle) {
      starts.push_back(startOf(face));
      count = 0;
    }
    starts.back().normal += (face.gap.exitNormal - starts.back().normal) / ++count;
    patches.push_back(static_cast<int>(starts.size()) - 1);
  }
  return starts;
}

// The one that looks back at a face from `aside` of straight across, or −1.
int faceOpposite(const GapFace& face, const std::vector<GapFace>& faces, const BoxTree& exits,
                 const Vector3& aside, double range) {
  int opposite = -1;
  double least = HUGE_VAL;
  for (const int index : exits.within(face.gap.entry + aside, range)) {
    const GapFace& other = faces[index];
    const double misfit = (other.gap.exit - face.gap.entry - aside).norm() +
                          (other.gap.entry - face.gap.exit - aside).norm();
    if (misfit < least && other.group == face.group &&
        lookAtEachOther(startOf(face), startOf(other))) {
      least = misfit;
      opposite = index;
    }
  }
  return opposite;
}

// A face shares nodes with more than what lies straight across, and may slide.
Points waysAside(const GapFace& face, const Space& space) {
  const double reach = 2 * space.spline.width * space.cellSize;
  const Vector3& normal = face.gap.exitNormal;
  const Vector3 first =
      space.layout.dimension == 2 ? normal.cross(Vector3::UnitZ()) : normal.unitOrthogonal();
  Points ways = {Vector3::Zero(), reach * first, -reach * first};
  if (space.layout.dimension == 3) {
    ways.insert(ways.end(), {reach * normal.cross(first), -reach * normal.cross(first)});
  }
  return ways;
}

// For each particle, those that it is linked to.
class Neighbours {
 public:
  Neighbours(const Linkage& linkage, int count) : firsts_(count + 1) {
    linkage.forLinks([&](int a, int b) {
      ++firsts_[a];
      ++firsts_[b];
    });
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
    others_.resize(firsts_.back());
    linkage.forLinks([&](int a, int b) {
      others_[--firsts_[a]] = b;
      others_[--firsts_[b]] = a;
    });
  }

  template <class Visit>
  void forEach(int index, const Visit& visit) const {
    std::for_each(others_.begin() + firsts_[index], others_.begin() + firsts_[index + 1], visit);
  }

 private:
  std::vector<std::ptrdiff_t> firsts_;
  std::vector<int> others_;
};

// By index. They grow by a link in each round, and of those that arrive together the lowest wins.
std::vector<int> grownPatches(const std::vector<PatchStart>& starts,
                              const SeededPoints& seededPoints) {
  const GlobalIds& globalIds = seededPoints.globalIds;
  const Neighbours neighbours(seededPoints.linkage, globalIds.count());
  std::vector<int> patches(globalIds.count(), noPatch);
  std::vector<std::array<int, 2>> arrivals;
  for (int patch = 0; patch < static_cast<int>(starts.size()); ++patch) {
    if (const int index = globalIds.indexOf(starts[patch].particle); index >= 0) {
      arrivals.push_back({patch, index});
    }
  }
  while (globalIds.ranks().any(!arrivals.empty())) {
    std::vector<int> front;
    const auto take = [&](int index, int patch) {
      if (patches[index] == noPatch && patch != noPatch) {
        patches[index] = patch;
        front.push_back(index);
      }
    };
    std::sort(arrivals.begin(), arrivals.end());
    for (const auto& [patch, index] : arrivals) {
      take(index, globalIds.owns(index) ? patch : noPatch);
    }
    seededPoints.linkage.halo.refresh([&](int index) { return patches[index]; }, take);
    arrivals.clear();
    for (const int index : front) {
      neighbours.forEach(index, [&](int other) {
        if (patches[other] == noPatch && globalIds.owns(other)) {
          arrivals.push_back({patches[index], other});
        }
      });
    }
  }
  return patches;
}

// The pairs of patches that links join on any rank, those that start nearest together first.
std::vector<std::array<int, 2>> bordersOf(const std::vector<int>& patches,
                                          const std::vector<PatchStart>& starts,
                                          const SeededPoints& seededPoints) {
  std::vector<std::array<int, 2>> borders;
  seededPoints.linkage.forLinks([&](int a, int b) {
    if (seededPoints.globalIds.owns(a) && patches[a] != patches[b] &&
        std::min(patches[a], patches[b]) != noPatch) {
      borders.push_back({std::min(patches[a], patches[b]), std::max(patches[a], patches[b])});
    }
  });
  const auto keepDistinct = [&] {
    std::sort(borders.begin(), borders.end());
    borders.erase(std::unique(borders.begin(), borders.end()), borders.end());
  };
  keepDistinct();
  borders = seededPoints.globalIds.ranks().gather(std::move(borders));
  keepDistinct();
  const auto lengthOf = [&](const std::array<int, 2>& border) {
    return (starts[border[0]].position - starts[border[1]].position).squaredNorm();
  };
  std::stable_sort(borders.begin(), borders.end(),
                   [&](const auto& a, const auto& b) { return lengthOf(a) < lengthOf(b); });
  return borders;
}

// The particles at both ends of a link between sets that are apart make their rims.
Parts numbered(PatchGraph& graph, const std::vector<int>& patches, const Linkage& linkage) {
  Parts parts;
  const std::vector<int> numbers = graph.number(parts.count, parts.links);
  for (const int patch : patches) {
    parts.labels.push_back(labelOf(patch == noPatch ? commonPart : numbers[patch], false));
  }
  linkage.forLinks([&](int a, int b) {
    if (patches[a] != patches[b] && std::min(patches[a], patches[b]) != noPatch &&
        graph.areApart(patches[a], patches[b])) {
      for (const int end : {a, b}) {
        parts.labels[end] = labelOf(partOf(parts.labels[end]), true);
      }
    }
  });
  linkage.halo.refresh(parts.labels);
  return parts;
}

}  // namespace

Parts partsOf(const SeededPoints& seededPoints, const std::vector<GapFace>& faces) {
  if (faces.empty()) {
    return {};
  }
  std::vector<int> patchOfFace;
  const std::vector<PatchStart> starts = patchStartsOf(faces, patchOfFace);
  PatchGraph graph(starts.size());

  Points places(faces.size());
  std::transform(faces.begin(), faces.end(), places.begin(),
                 [](const GapFace& face) { return face.gap.exit; });
  const BoxTree exits(places);
  bool hasPairs = false;
  for (std::size_t face = 0; face < faces.size(); ++face) {
    const double spacing =
        seededPoints.bodies[seededPoints.globalIds.bodyOf(faces[face].particle)].spacing;
    for (const Vector3& aside : waysAside(faces[face], seededPoints.space)) {
      const double range = 2 * spacing + aside.norm() / 4;
      if (const int other = faceOpposite(faces[face], faces, exits, aside, range); other >= 0) {
        graph.relate(patchOfFace[face], patchOfFace[other], PatchGraph::Relation::Apart);
        hasPairs = true;
      }
    }
  }
  if (!hasPairs) {
    return {};
  }

  const std::vector<int> patches = grownPatches(starts, seededPoints);
  const std::vector<std::array<int, 2>> borders = bordersOf(patches, starts, seededPoints);
  for (const auto& [a, b] : borders) {
    graph.relate(a, b,
                 lookAtEachOther(starts[a], starts[b]) ? PatchGraph::Relation::Apart
                                                       : PatchGraph::Relation::Linked);
  }
  for (const auto& [a, b] : borders) {
    graph.merge(a, b);
  }
  return numbered(graph, patches, seededPoints.linkage);
}

}  // namespace pm::mpm
