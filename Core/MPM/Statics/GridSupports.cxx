#include "Core/MPM/Statics/GridSupports.h"

namespace pm::mpm {
namespace {

// A support yields as much as a layer of material that is a cell over this thick. Much stiffer
// springs would also hold the material beside a surface that cuts through cells.
constexpr double penalty = 50;

class AnchorBuilder {
 public:
  AnchorBuilder(const Model& model, int support, const std::vector<Seed>& seeds,
                const FiniteCells& cells, StaticGrid& grid)
      : model_(model), support_(support), seeds_(seeds), cells_(cells), grid_(grid) {}

  // Returns whether the region has any of the body.
  bool addTarget(const Target& target) {
    const Seed& seed = seeds_[target.body];
    const SubCells& boxes = cells_.subCellsOf(target.body);
    const std::vector<SurfacePatch> patches =
        surfaceIn(*seed.solid, target.region, seed.body.shape.rounding, grid_.cellSize / 2);
    for (const SurfacePatch& patch : patches) {
      // The surface of material that is held throughout is not part of any cell.
      const double depth = grid_.cellSize / boxes.alongCell() / 3;
      if (patch.area == 0 || boxes.holderAt(patch.centre - depth * patch.normal) < 0 ||
          cells_.heldNodes().count(support_) == 0) {
        add(target.body, boxes.at(patch.centre - 0.03 * depth * patch.normal), patch.centre,
            patch.area * seed.depth);
      }
    }
    bool selects = !patches.empty();
    for (const SubCells::Held& held : boxes.held()) {
      selects = selects || held.support == support_;
      if (held.support == support_ &&
          (held.isOnBorder || cells_.heldNodes().count(support_) == 0)) {
        add(target.body, held.subCell, held.place,
            held.size / (held.isOnBorder ? 1 : grid_.cellSize));
      }
    }
    return selects;
  }

  // What is glued to held material is held there too.
  void addSeam(const Seam& seam) {
    for (const SurfacePatch& patch : seam.patches) {
      const Vector3 across = widestSeam * grid_.cellSize * patch.normal;
      if (cells_.subCellsOf(seam.other).holderAt(patch.centre + across) == support_) {
        add(seam.body, cells_.subCellsOf(seam.body).at(patch.centre - across), patch.centre,
            patch.area * seeds_[seam.body].depth);
      }
    }
  }

  std::vector<int> finish() {
    std::vector<int> nodes;
    for (const auto& [key, grips] : grips_) {
      nodes.push_back(addAnchor(key[0], grips));
    }
    if (const auto held = cells_.heldNodes().find(support_); held != cells_.heldNodes().end()) {
      nodes.push_back(held->second);
    }
    return nodes;
  }

 private:
  struct Grip {
    int body;
    Vector3 place;
    Vector3 offset;
    double area;
  };

  // An anchor for each half of a cell, so that their places show what turning they prevent.
  void add(int body, int subCell, const Vector3& place, double area) {
    if (const auto location = cells_.locateIn(body, subCell, place)) {
      const Eigen::Array3i half = (location->offset.array() > 0.5).cast<int>();
      grips_[{location->cell, half.x(), half.y(), half.z()}].push_back(
          {body, place, location->offset, area});
    }
  }

  // Where supports overlap, the later one holds.
  Vector3 axesHeldAt(const Grip& grip) const {
    Vector3 held = Vector3::Zero();
    for (std::size_t index = support_; index < model_.supports.size(); ++index) {
      const Support& support = model_.supports[index];
      const bool isOwn = static_cast<int>(index) == support_;
      const bool covers =
          isOwn || std::any_of(support.targets.begin(), support.targets.end(), [&](auto& target) {
            return target.body == grip.body &&
                   target.region(grip.place) <= seeds_[grip.body].body.shape.rounding;
          });
      for (int axis = 0; axis < grid_.dimension; ++axis) {
        held[axis] = covers && support.fixedAxes[axis] ? (isOwn ? 1 : 0) : held[axis];
      }
    }
    return held;
  }

  int addAnchor(int cell, const std::vector<Grip>& grips) {
    const auto count = static_cast<double>(grips.size());
    double area = 0;
    Vector3 middle = Vector3::Zero();
    for (const Grip& grip : grips) {
      area += grip.area;
      middle += grip.place / count;
    }
    // A point or an edge holds as firmly as a small face.
    const double least =
        seeds_[grips.front().body].depth * std::pow(grid_.cellSize / 4, grid_.dimension - 1);
    const StaticGrid::Point& material = grid_.points[grid_.cells[cell].firstPoint];
    const double stiffness = penalty * (material.lambda + 2 * material.mu) / grid_.cellSize;
    const int first = static_cast<int>(grid_.springs.size());
    for (const Grip& grip : grips) {
      grid_.springs.push_back(
          {grip.offset,
           stiffness * (grip.area + std::max(least - area, 0.0) / count) * axesHeldAt(grip)});
    }
    grid_.anchors.push_back(
        {grid_.nodes.count(), cell, first, static_cast<int>(grid_.springs.size())});
    grid_.nodes.restPositions.push_back(middle);
    grid_.nodes.bodies.push_back(grips.front().body);
    grid_.nodes.masses.push_back(0);
    return grid_.anchors.back().node;
  }

  const Model& model_;
  int support_;
  const std::vector<Seed>& seeds_;
  const FiniteCells& cells_;
  StaticGrid& grid_;
  std::map<std::array<int, 4>, std::vector<Grip>> grips_;
};

}  // namespace

std::vector<int> addAnchors(const Model& model, int support, const std::vector<Seed>& seeds,
                            const std::vector<Seam>& seams, const FiniteCells& cells,
                            StaticGrid& grid) {
  AnchorBuilder builder(model, support, seeds, cells, grid);
  bool selects = false;
  for (const Target& target : model.supports[support].targets) {
    selects = builder.addTarget(target) || selects;
  }
  if (!selects) {
    throw Error("Its Region selects nothing. Move or enlarge it until it touches the body.");
  }
  for (const Seam& seam : seams) {
    builder.addSeam(seam);
  }
  return builder.finish();
}

}  // namespace pm::mpm
