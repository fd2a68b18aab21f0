#include "Filters/Results/DensityImage.h"

#include <vtkFloatArray.h>
#include <vtkPointData.h>

#include <algorithm>
#include <limits>
#include <optional>

#include <vtkUnsignedCharArray.h>
#include "Core/Analysis/BulkSnapshot.h"
#include "Core/Analysis/CoarseGraining.h"
#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"
#include "Core/Stepping/Frame.h"
#include "Filters/Results/ParticleArrays.h"

namespace pm {
namespace {

// 1 GiB of floats, and what a graphics card takes along one axis.
constexpr double mostNumbers = 1 << 28;
constexpr double mostNodesAlong = 2048;

double automaticCellSize(vtkDataSet* particles, int dimension, const Ranks& ranks) {
  double size = agreedValue(particles, "CellSize", 0, ranks);
  if (const Eigen::MatrixXd radii = pointValues(particles, "Radius", ranks);
      size == 0 && radii.rows() > 0) {
    std::vector<double> own(radii.data(), radii.data() + radii.size());
    const auto middle = static_cast<std::size_t>(ranks.sum(static_cast<double>(own.size())) / 2);
    // Fines may be most of the grains, and little of their mass.
    size = 4 * (holdsGrains(particles, ranks) ? bulk::typicalRadius(ranks.gather(own), dimension)
                                              : ranks.sortedAt(own, middle));
  }
  if (!(size > 0 && std::isfinite(size))) {
    throw Error("Input has no Radius to choose a cell from. Set CellSize to about twice the ",
                "distance between its points.");
  }
  return size;
}

std::vector<Array> weightedFields(vtkDataSet* particles, const std::vector<std::string>& names,
                                  const Eigen::RowVectorXd& masses, const Ranks& ranks,
                                  std::vector<std::string>& warnings) {
  std::vector<Array> fields;
  for (const std::string& name : names) {
    if (name.empty() || name == "Mass" || name == "Density" || name == "VolumeFraction") {
      continue;
    }
    if (const Eigen::MatrixXd values = pointValues(particles, name, ranks); values.rows() > 0) {
      fields.push_back({name, values * masses.asDiagonal()});
    } else {
      warnings.push_back(
          text("Fields names \"", name, "\", and Input has no such point array. Deselect it."));
    }
  }
  return fields;
}

Eigen::Map<Eigen::MatrixXf> addImageArray(vtkImageData* image, const Array& like) {
  vtkNew<vtkFloatArray> array;
  array->SetName(like.name.c_str());
  array->SetNumberOfComponents(static_cast<int>(like.values.rows()));
  if (!array->SetNumberOfValues(like.values.rows() * image->GetNumberOfPoints())) {
    throw std::bad_alloc();
  }
  image->GetPointData()->AddArray(array);
  return {array->GetPointer(0), like.values.rows(), image->GetNumberOfPoints()};
}

// The other ranks send the first the sums over their own bounds.
void addOthersSums(const Points& places, const Eigen::MatrixXd& amounts,
                   const std::function<Raster(const Box&)>& rasterOver, const Raster& whole,
                   Eigen::Map<Eigen::MatrixXf>& sums, const Ranks& ranks) {
  Mailbox mailbox;
  if (!ranks.isFirst() && !places.empty()) {
    const Box bounds = boundsOf(places);
    const Raster part = rasterOver(bounds);
    Eigen::MatrixXf own(amounts.rows(), static_cast<Eigen::Index>(part.counts().prod()));
    part.spread(places, amounts, own);
    mailbox[0].put(std::pair(bounds.min(), bounds.max()));
    mailbox[0].put(own.data(), own.size());
  }
  for (auto& [rank, buffer] : ranks.exchange(std::move(mailbox))) {
    const auto [low, high] = buffer.take<std::pair<Vector3, Vector3>>();
    const Raster part = rasterOver({low, high});
    Eigen::MatrixXf more(amounts.rows(), static_cast<Eigen::Index>(part.counts().prod()));
    buffer.take(more.data(), more.size());
    whole.add(part, more, sums);
  }
}

// The stress of grains at the nodes, on the first rank; or nothing if the particles are no grains.
// `shares` is 1 over the volume of a cell, and 0 for another rank's particle.
std::optional<Eigen::MatrixXf> grainStressOf(vtkDataSet* particles, const Points& places,
                                             const Eigen::RowVectorXd& shares,
                                             const std::function<Raster(const Box&)>& rasterOver,
                                             const Raster& raster, vtkImageData* image,
                                             const Ranks& ranks) {
  const Eigen::MatrixXd stresses = pointValues(particles, "Stress", ranks);
  const Eigen::MatrixXd volumes = pointValues(particles, "Volume", ranks);
  if (!holdsGrains(particles, ranks) || stresses.rows() != 6 || volumes.rows() != 1) {
    return std::nullopt;
  }
  Eigen::MatrixXf values(6, image->GetNumberOfPoints());
  Eigen::Map<Eigen::MatrixXf> sums(values.data(), 6, values.cols());
  // A grain's Stress times its Volume is the moment of its contact forces.
  const Eigen::MatrixXd moments = stresses * volumes.row(0).cwiseProduct(shares).asDiagonal();
  if (ranks.isFirst()) {
    raster.spread(places, moments, sums);
  }
  addOthersSums(places, moments, rasterOver, raster, sums, ranks);
  if (ranks.isFirst()) {
    auto* fractions =
        vtkFloatArray::SafeDownCast(image->GetPointData()->GetArray("VolumeFraction"));
    bulk::extendToEdges(raster, Eigen::MatrixXf::Map(fractions->GetPointer(0), 1, sums.cols()),
                        sums);
  }
  if (const Eigen::MatrixXd own = pointValues(particles, "Velocity", ranks); own.rows() == 3) {
    const Eigen::RowVectorXd ownDensities = massesOf(particles, ranks).cwiseProduct(shares);
    const Points everywhere = ranks.gather(places);
    const Points velocities = ranks.gather(Points(own.colwise().begin(), own.colwise().end()));
    const auto densities = ranks.gather(std::vector(ownDensities.begin(), ownDensities.end()));
    if (ranks.isFirst()) {
      bulk::addKineticStress(raster, everywhere, velocities, densities, sums);
    }
  }
  return values;
}

}  // namespace

vtkSmartPointer<vtkImageData> densityImage(vtkDataSet* particles, const DensityOptions& options,
                                           const Ranks& ranks, std::vector<std::string>& warnings) {
  if (!(options.cellSize >= 0 && std::isfinite(options.cellSize))) {
    throw Error("CellSize is ", options.cellSize, ". It must be positive, or 0 for automatic.");
  }
  auto image = vtkSmartPointer<vtkImageData>::New();
  if (!ranks.any(particles->GetNumberOfPoints() > 0)) {
    return image;
  }
  Eigen::RowVectorXd masses = massesOf(particles, ranks);
  Points places(particles->GetNumberOfPoints());
  Eigen::RowVectorXd isOwn(places.size());
  vtkUnsignedCharArray* marks = particles->GetPointGhostArray();
  for (vtkIdType point = 0; point < particles->GetNumberOfPoints(); ++point) {
    particles->GetPoint(point, places[point].data());
    requireFinite(places[point], point);
    isOwn[point] =
        marks != nullptr && (marks->GetValue(point) & vtkDataSetAttributes::DUPLICATEPOINT) != 0
            ? 0
            : 1;
  }
  masses.array() *= isOwn.array();
  const Box inWorld = ranks.around(boundsOf(places));
  const Orientation orientation = recordedOrientationOf(particles, inWorld, ranks);
  // The image's points are in the order of the world's axes.
  std::array axes = {0, 1, 2};
  std::rotate(axes.begin() + orientation.normalAxis, axes.begin() + orientation.normalAxis + 1,
              axes.end());
  for (Vector3& place : places) {
    place = Vector3(place(axes));
  }
  const Box bounds(Vector3(inWorld.min()(axes)), Vector3(inWorld.max()(axes)));

  std::vector<Array> amounts = weightedFields(particles, options.fields, masses, ranks, warnings);
  const std::size_t fieldCount = amounts.size();
  double components = 3;
  for (const Array& field : amounts) {
    components += static_cast<double>(field.values.rows());
  }
  const bool isCubic = options.kernelWidth == mpm::cubic.width ||
                       (options.kernelWidth == 0 &&
                        agreedValue(particles, "KernelWidth", 0, ranks) == mpm::cubic.width);
  const bulk::Periodicity periodicity = periodicityOf(particles, orientation, ranks);
  const auto rasterAt = [&](const Box& box, double size) {
    return Raster(box, orientation.dimension, size, isCubic ? mpm::cubic : mpm::quadratic,
                  periodicity);
  };
  const auto fits = [&](double size) {
    const Vector3 counts = rasterAt(bounds, size).counts();
    return components * counts.prod() <= mostNumbers &&
           (orientation.dimension == 2 || counts.maxCoeff() <= mostNodesAlong);
  };
  const double wanted = options.cellSize > 0
                            ? options.cellSize
                            : automaticCellSize(particles, orientation.dimension, ranks);
  double cellSize = wanted;
  while (!fits(cellSize)) {
    cellSize *= 2;
  }
  if (cellSize != wanted) {
    const char* mend = " Clip off stray particles, or choose fewer Fields.";
    if (options.cellSize > 0) {
      throw Error("CellSize ", wanted, " makes too large an image. Raise it to ", cellSize, ".",
                  mend);
    }
    warnings.push_back(text("The particles lie so far apart that the image has cells of ", cellSize,
                            " in place of ", wanted, ".", mend));
  }

  const Raster raster = rasterAt(bounds, cellSize);
  const auto rasterOver = [&](const Box& box) { return rasterAt(box, cellSize); };
  const Eigen::RowVectorXd shares = isOwn.cwiseQuotient(
      raster.cellVolume() * depthsOf(particles, orientation.dimension, 1e-3 * cellSize, ranks));
  amounts.push_back({"Mass", masses});
  amounts.push_back({"Density", masses.cwiseProduct(shares)});
  if (const Eigen::MatrixXd volumes = pointValues(particles, "Volume", ranks);
      volumes.rows() == 1) {
    amounts.push_back({"VolumeFraction", volumes.cwiseProduct(shares)});
  }

  Vector3 origin;
  Vector3 spacing;
  Eigen::Vector3i counts;
  origin(axes) = raster.origin();
  origin[orientation.normalAxis] += orientation.offset;
  counts(axes) = raster.counts().cast<int>();
  image->SetOrigin(origin.data());
  spacing(axes) = raster.spacing();
  image->SetSpacing(spacing.data());
  if (ranks.isFirst()) {
    image->SetDimensions(counts.data());
  }
  std::vector<Eigen::Map<Eigen::MatrixXf>> sums;
  sums.reserve(amounts.size());
  for (const Array& amount : amounts) {
    sums.push_back(addImageArray(image, amount));
  }
  parallelFor(ranks.isFirst() ? static_cast<int>(sums.size()) : 0, resolveThreads(0),
              [&](int array) { raster.spread(places, amounts[array].values, sums[array]); });
  for (std::size_t array = 0; array < sums.size(); ++array) {
    addOthersSums(places, amounts[array].values, rasterOver, raster, sums[array], ranks);
  }
  for (std::size_t field = 0; field < fieldCount; ++field) {
    sums[field].array().rowwise() /=
        sums[fieldCount].row(0).array().max(std::numeric_limits<float>::min());
  }
  std::optional<Eigen::MatrixXf> grainStress;
  for (std::size_t array = 0; array < sums.size(); ++array) {
    const std::string& name = amounts[array].name;
    const bool isTensor = name == "Stress";
    if (isTensor || (name == "VonMisesStress" && sums[array].rows() == 1)) {
      if (!grainStress) {
        grainStress = grainStressOf(particles, places, shares, rasterOver, raster, image, ranks);
      }
      if (grainStress) {
        sums[array] = isTensor ? *grainStress : bulk::vonMisesOf(*grainStress);
      }
    }
    raster.repeat(sums[array], name == "Mass");
  }
  image->GetPointData()->SetActiveScalars("Density");
  return image;
}

}  // namespace pm
