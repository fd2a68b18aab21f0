#include "Core/Stepping/Start.h"

#include "Core/Math/RigidFit.h"
#include "Core/Model/Error.h"

namespace pm {
namespace {

constexpr int mostIds = 100000000;

template <class... Parts>
[[noreturn]] void refuseStart(const Parts&... parts) {
  throw Error("Particle Start: ", parts...);
}

}  // namespace

Start::Start(Frame frame) : frame_(std::move(frame)) {
  for (int index = 0; index < static_cast<int>(frame_.ids.size()); ++index) {
    const int id = frame_.ids[index];
    if (id < 0 || id >= mostIds || has(id)) {
      refuseStart("ParticleId ", id,
                  " is out of range or comes twice. Give it one solver's frame.");
    }
    indices_.resize(std::max<std::size_t>(indices_.size(), id + 1), -1);
    indices_[id] = index;
  }
  valuesOf("Displacement", 0, 0);
  if (!frame_.isFinite(1)) {
    refuseStart("Some values are not finite. Give it a frame as the solver wrote it.");
  }
}

void Start::requireFit(const Particles& particles, const GlobalIds& globalIds,
                       const std::vector<bool>& isPlaced,
                       const std::function<bool(int, int, const Vector3&)>& fitsLater) const {
  const Eigen::MatrixXd& displacements = findArray(frame_.particleArrays, "Displacement");
  for (int index = 0; index < static_cast<int>(frame_.ids.size()); ++index) {
    const int id = frame_.ids[index];
    const int body = frame_.bodies[index];
    const Vector3 rest = frame_.positions.col(index) - displacements.col(index);
    if (id >= globalIds.total() && fitsLater && fitsLater(id, body, rest)) {
      continue;
    }
    const int here = globalIds.indexOf(id);
    if (id >= globalIds.total() || body != globalIds.bodyOf(id) ||
        (here >= 0 && (isPlaced.empty() || !isPlaced[body]) &&
         (rest - particles.restPositions[here]).norm() > 0.01 * particles.radii[here])) {
      refuseStart("Its particle ", id, " is not one of this run's. Use the solver, the bodies in ",
                  "their order, and the Spacing or CellSize that made the frame.");
    }
  }
}

void Start::requireAll(int first, int end) const {
  for (int id = first; id < end; ++id) {
    if (!has(id)) {
      refuseStart("Particle ", id, " is missing. Give it a whole frame of the same bodies; for ",
                  "bodies that have broken in DEM Solver, that of the port Bonds.");
    }
  }
}

bool Start::has(const std::string& name) const {
  return std::any_of(frame_.particleArrays.begin(), frame_.particleArrays.end(),
                     [&](const Array& array) { return array.name == name; });
}

Eigen::MatrixXd Start::valuesOf(const std::string& name, int first, int count) const {
  if (!has(name)) {
    refuseStart("The point array ", name, " is missing. Give it a frame of the same materials, ",
                "with all its arrays.");
  }
  requireAll(first, first + count);
  return findArray(frame_.particleArrays, name)(
      Eigen::all, Eigen::VectorXi::Map(indices_.data() + first, count));
}

Eigen::MatrixXd Start::valuesOf(const std::string& name, const std::vector<int>& ids) const {
  Eigen::MatrixXd values =
      Eigen::MatrixXd::Zero(valuesOf(name, 0, 0).rows(), static_cast<Eigen::Index>(ids.size()));
  const Eigen::MatrixXd& all = findArray(frame_.particleArrays, name);
  for (Eigen::Index i = 0; i < values.cols(); ++i) {
    if (has(ids[i])) {
      values.col(i) = all.col(indices_[ids[i]]);
    }
  }
  return values;
}

std::vector<const StateTable*> Start::tablesOf(const std::string& name, int ids, int values) const {
  std::vector<const StateTable*> tables;
  for (const StateTable& table : frame_.stateTables) {
    if (table.name != name) {
      continue;
    }
    if (table.ids.rows() != ids || table.values.rows() != values ||
        table.ids.cols() != table.values.cols() || !table.values.allFinite()) {
      refuseStart("The field array ", name, " is damaged. Give it a frame as the solver wrote it, ",
                  "or remove that array with Pass Arrays.");
    }
    tables.push_back(&table);
  }
  return tables;
}

Eigen::Matrix3Xd Start::restPositions(int first, int count) const {
  const Eigen::Matrix3Xd displacements = valuesOf("Displacement", first, count);
  return frame_.positions(Eigen::all, Eigen::VectorXi::Map(&indices_[first], count)) -
         displacements;
}

Eigen::Isometry3d Start::motionOf(int first, int count, int dimension) const {
  const Eigen::Matrix3Xd rest = restPositions(first, count);
  return rigidFit(rest, rest + valuesOf("Displacement", first, count), dimension);
}

}  // namespace pm
