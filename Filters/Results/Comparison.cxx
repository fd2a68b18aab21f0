#include "Filters/Results/Comparison.h"

#include <vtkDataArray.h>
#include <vtkPointData.h>

#include <iomanip>

#include "Core/Model/Error.h"
#include "Filters/Results/ParticleArrays.h"
#include "Filters/Results/ResultSampler.h"
#include "Filters/Setup/TableReader.h"

namespace pm {
namespace {

constexpr double fullCoverage = 0.95;

// A packed tensor holds each shear component once, of two.
Eigen::VectorXd squaredSizes(const Eigen::MatrixXd& values) {
  Eigen::VectorXd sizes = values.colwise().squaredNorm();
  if (values.rows() == 6) {
    sizes += values.bottomRows(3).colwise().squaredNorm();
  }
  return sizes;
}

Eigen::MatrixXd vonMisesOf(Eigen::MatrixXd stress) {
  stress.topRows(3).rowwise() -= Eigen::RowVectorXd(stress.topRows(3).colwise().mean());
  return (1.5 * squaredSizes(stress)).cwiseSqrt().transpose();
}

class Scorer {
 public:
  Scorer(const Points& places, const Eigen::VectorXd& covered, const Eigen::VectorXd& weights,
         Ranks ranks, std::vector<std::string>& warnings)
      : places_(places),
        covered_(covered),
        weights_(weights),
        ranks_(std::move(ranks)),
        warnings_(warnings) {
    const double count = ranks_.sum(static_cast<double>(covered.size()));
    comparison.coverage = ranks_.sum(covered.sum()) / count;
    comparison.arrays = {{"Covered", covered.transpose()}};
    if (comparison.coverage < fullCoverage) {
      warnings.push_back(text(std::setprecision(3), "Reference covers only ",
                              100 * comparison.coverage,
                              "% of Input, and the errors are of that part. If the shapes should "
                              "match, check LengthScale and Positions."));
    }
  }

  void add(const std::string& quantity, const std::string& source, const Eigen::MatrixXd& values,
           const Eigen::MatrixXd& reference) {
    const Eigen::MatrixXd own = values * covered_.asDiagonal();
    const Eigen::VectorXd errors = squaredSizes(own - reference);
    // Against a reference of nothing but zeros, any value is wholly wrong.
    const Eigen::VectorXd sizes =
        ranks_.any(!reference.isZero(0)) ? squaredSizes(reference) : errors;
    const auto rootOfRatio = [](double a, double b) { return b > 0 ? std::sqrt(a / b) : 0; };
    Eigen::Matrix<double, 5, 1> sums(
        errors.dot(weights_), sizes.dot(weights_), squaredSizes(reference).dot(weights_),
        squaredSizes(own).dot(weights_), squaredSizes(own + reference).dot(weights_));
    ranks_.add(sums.data(), sums.size());
    std::vector<std::pair<double, Vector3>> worsts;
    if (errors.size() > 0) {
      Eigen::Index worst = 0;
      const double error = errors.maxCoeff(&worst);
      worsts.emplace_back(error, places_[worst]);
    }
    worsts = ranks_.gather(std::move(worsts));
    const auto [largest, place] = *std::max_element(
        worsts.begin(), worsts.end(), [](auto& a, auto& b) { return a.first < b.first; });
    const double largestSize = ranks_.largest(sizes.size() > 0 ? sizes.maxCoeff() : 0);
    comparison.summary.push_back({quantity, source, rootOfRatio(sums[0], sums[1]),
                                  std::sqrt(largest), rootOfRatio(largest, largestSize), place});
    comparison.arrays.push_back({"Reference" + quantity, reference});
    comparison.arrays.push_back({quantity + "Error", own - reference});

    const double ratio = rootOfRatio(sums[2], sums[3]);
    if ((quantity == "Displacement" || quantity == "Stress" || quantity == "Deflection") &&
        ratio > 0 && (ratio > 100 || ratio < 0.01)) {
      warnings_.push_back(text(
          std::setprecision(3), "The reference's ", quantity, " is ", ratio,
          " times that of Input. Check the loads, the times, and LengthScale or StressScale."));
    } else if (quantity != "Velocity" && sums[4] < sums[0] / 9) {
      warnings_.push_back(text("The reference's ", quantity,
                               " has the opposite sign. Check which way it counts as positive."));
    }
  }

  Comparison comparison;

 private:
  const Points& places_;
  Eigen::VectorXd covered_;
  Eigen::VectorXd weights_;
  Ranks ranks_;
  std::vector<std::string>& warnings_;
};

std::string extentOf(const Box& box) {
  const Eigen::IOFormat format(4, Eigen::DontAlignCols, "", ", ", "", "", "(", ")");
  return text(box.min().format(format), " to ", box.max().format(format));
}

// A lattice's outer particles lie up to the diagonal of a cell outside the shape.
double reachOf(const Result& input, const Box& bounds) {
  const double least = 2e-3 * bounds.diagonal().norm();
  vtkDataArray* radii = input.isOurs ? input.data->GetPointData()->GetArray("Radius") : nullptr;
  return input.piece.ranks.largest(radii != nullptr ? std::max(least, 3.5 * radii->GetRange()[1])
                                                    : least);
}

// A reference in millimetres covers all of a part in metres, so coverage alone would not show it.
void checkSizes(const Box& input, const Box& reference, double slack, double lengthScale,
                std::vector<std::string>& warnings) {
  const double ratio = input.diagonal().norm() / reference.diagonal().norm();
  const bool isAlike = (input.sizes().normalized() - reference.sizes().normalized()).norm() < 0.15;
  if (isAlike && (ratio > 5 || ratio < 0.2)) {
    const double decade = std::pow(10, std::round(std::log10(ratio)));
    throw Error(std::setprecision(2), "Reference has the shape of Input at another size: it spans ",
                extentOf(reference), ". Set LengthScale to about ",
                std::abs(ratio / decade - 1) < 0.2 ? lengthScale * decade : lengthScale * ratio,
                ".");
  }
  if (reference.diagonal().norm() > 1.2 * input.diagonal().norm() + 2 * slack) {
    warnings.push_back(text("Reference spans ", extentOf(reference),
                            ", well beyond Input. If the shapes should match, check LengthScale."));
  }
}

void checkOrder(const Eigen::MatrixXd& own, const Eigen::MatrixXd& sampled, const std::string& name,
                const Ranks& ranks) {
  const double asRead = ranks.sum((own.bottomRows(2) - sampled.bottomRows(2)).squaredNorm());
  const double swapped =
      ranks.sum((own.bottomRows(2) - sampled.bottomRows(2).colwise().reverse()).squaredNorm());
  const bool agreesInSign = ranks.sum(own.topRows(4).cwiseProduct(sampled.topRows(4)).sum()) >= 0;
  if (asRead > 1e-6 * ranks.sum(sampled.squaredNorm()) && agreesInSign && swapped < asRead / 2) {
    throw Error("The components of ", name,
                " have no names, and fit Input better as XZ YZ (Abaqus's order) than as YZ XZ. Set "
                "StressOrder.");
  }
}

// A mode has no size or sign of its own. Returns the factor that fits the reference to it.
double matchMode(const Result& input, vtkDataSet* reference, const Eigen::MatrixXd& own,
                 const Eigen::MatrixXd& moves, std::optional<Comparison::Mode>& mode) {
  for (const char* name : {"Frequency", "LoadFactor"}) {
    const double value =
        input.piece.ranks.largest(input.isOurs ? fieldValue(input.data, name, -1) : -1);
    if (value >= 0) {
      const Eigen::VectorXd weights = input.weights("Mass");
      const auto product = [&](const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
        return input.piece.ranks.sum(a.cwiseProduct(b).colwise().sum().dot(weights));
      };
      const double shared = product(own, moves);
      const double scale = shared != 0 ? shared / product(moves, moves) : 0;
      mode = {name, value, fieldValue(reference, name, 0),
              shared != 0 ? scale * shared / product(own, own) : 0};
      return shared != 0
                 ? std::copysign(std::sqrt(product(own, own) / product(moves, moves)), shared)
                 : 1;
    }
  }
  return 1;
}

// An array that both sides have on their points, under one of its usual names.
std::vector<std::array<Quantity, 2>> furtherQuantities(const Result& input,
                                                       const Result& reference) {
  const auto find = [](const Result& result, const std::vector<const char*>& names,
                       int components) {
    for (const char* name : names) {
      vtkDataArray* array = result.data->GetPointData()->GetArray(name);
      if (array != nullptr && array->GetNumberOfComponents() == components) {
        Quantity found{name, Eigen::MatrixXd(components, array->GetNumberOfTuples())};
        for (vtkIdType point = 0; point < array->GetNumberOfTuples(); ++point) {
          array->GetTuple(point, &found.values(0, point));
        }
        return found.values.allFinite() ? found : Quantity();
      }
    }
    return result.restPositions.empty() ? Quantity{names[0], Eigen::MatrixXd(components, 0)}
                                        : Quantity();
  };
  std::vector<std::array<Quantity, 2>> pairs;
  for (const auto& [names, components] :
       {std::pair(std::vector{"Velocity"}, 3),
        std::pair(std::vector{"PlasticStrain", "PEEQ", "PE"}, 1)}) {
    std::array pair = {find(input, {names[0]}, components), find(reference, names, components)};
    if (!input.piece.ranks.any(pair[0].name.empty() || pair[1].name.empty())) {
      pairs.push_back(std::move(pair));
    }
  }
  return pairs;
}

}  // namespace

Comparison compareFields(const Result& input, vtkDataObject* referenceData,
                         const ComparisonOptions& options, std::vector<std::string>& warnings) {
  if (!std::isnormal(options.stressScale) || std::abs(options.stressScale) > 1e30) {
    throw Error("StressScale is ", options.stressScale,
                ". It must be a finite number other than 0.");
  }
  const Ranks& ranks = input.piece.ranks;
  const Box bounds = ranks.around(boundsOf(input.restPositions));
  const double reach = reachOf(input, bounds);
  const Result reference =
      about("Reference", [&] { return Result(referenceData, options, warnings, bounds, reach); });
  const Box referenceBounds = boundsOf(reference.restPositions);
  checkSizes(bounds, referenceBounds, reach, options.lengthScale, warnings);

  const auto stressOf = [&](const Result& result, const std::string& chosen, StressOrder order) {
    const bool isPlain =
        result.isOurs && chosen.empty() && result.data->GetPointData()->HasArray("Stress") != 0;
    return options.stressArray == "None"
               ? Quantity()
               : findStress(result.data, isPlain ? "Stress" : chosen,
                            isPlain ? StressOrder::YzXz : order, warnings);
  };
  const Quantity ownStress =
      input.restPositions.empty()
          ? Quantity{"Stress", Eigen::MatrixXd(6, 0)}
          : about("Input", [&] { return stressOf(input, "", StressOrder::Automatic); });
  const Quantity stress = about(
      "Reference", [&] { return stressOf(reference, options.stressArray, options.stressOrder); });
  const bool withStress =
      !ranks.any(stress.name.empty() || ownStress.name.empty() || ownStress.onCells);
  if (!withStress && options.stressArray != "None") {
    warnings.push_back(
        text(stress.name.empty() ? "Reference has no stress" : "Input has no stress on its points",
             ", so only displacement is compared. Set StressArray to None to say so."));
  }

  const auto count = static_cast<Eigen::Index>(input.restPositions.size());
  Eigen::VectorXd covered = Eigen::VectorXd::Zero(count);
  Eigen::MatrixXd moves = Eigen::MatrixXd::Zero(3, count);
  Eigen::MatrixXd stresses = Eigen::MatrixXd::Zero(6, count);
  const std::vector<std::array<Quantity, 2>> further = furtherQuantities(input, reference);
  std::vector<Eigen::MatrixXd> sampled;
  sampled.reserve(further.size());
  for (const auto& pair : further) {
    sampled.emplace_back(0 * pair[0].values);
  }
  ResultSampler sampler(reference);
  for (Eigen::Index i = 0; i < count; ++i) {
    if (referenceBounds.exteriorDistance(input.restPositions[i]) > 2 * reach) {
      continue;
    }
    const ResultSampler::Sample sample = sampler.at(input.restPositions[i]);
    if (sample.distance <= reach) {
      covered[i] = 1;
      moves.col(i) = sample.of(reference.displacements);
      if (withStress) {
        stresses.col(i) = options.stressScale * sample.of(stress);
      }
      for (std::size_t k = 0; k < further.size(); ++k) {
        sampled[k].col(i) = sample.of(further[k][1]);
      }
    }
  }
  if (!ranks.any(!covered.isZero(0))) {
    throw Error("The shapes do not overlap: undeformed, Input spans ", extentOf(bounds),
                " and Reference ", extentOf(referenceBounds),
                ". Set LengthScale or Positions, or move one with Transform.");
  }

  Scorer scorer(input.restPositions, covered, input.weights("Volume"), ranks, warnings);
  const Eigen::MatrixXd own =
      Eigen::Matrix3Xd::Map(reinterpret_cast<const double*>(input.displacements.data()), 3, count);
  const double scale =
      matchMode(input, reference.data, own * covered.asDiagonal(), moves, scorer.comparison.mode);
  stresses *= scale;
  scorer.add("Displacement", reference.displacementName, own, scale * moves);
  if (withStress) {
    if (!stress.isOrderKnown) {
      checkOrder(ownStress.values * covered.asDiagonal(), stresses, stress.name, ranks);
    }
    scorer.add("Stress", stress.name, ownStress.values, stresses);
    scorer.add("VonMisesStress", stress.name, vonMisesOf(ownStress.values), vonMisesOf(stresses));
  }
  for (std::size_t k = 0; k < further.size(); ++k) {
    const bool isSpeed = sampled[k].rows() == 3;
    scorer.add(further[k][0].name, further[k][1].name, further[k][0].values,
               (isSpeed ? options.lengthScale : 1) * sampled[k]);
  }
  return std::move(scorer.comparison);
}

Comparison compareCurves(vtkTable* curve, vtkTable* reference, const ComparisonOptions& options,
                         std::vector<std::string>& warnings) {
  auto* positions = vtkDataArray::SafeDownCast(curve->GetColumnByName("Position"));
  if (positions == nullptr || positions->GetNumberOfComponents() != 3) {
    throw Error(
        "Input is a table, but not a curve. Connect a Deflection Curve, or a solver's output.");
  }
  checkParameter("LengthScale", options.lengthScale, positive);
  const Eigen::Matrix2Xd own = readCurve(curve, {"distance", "", "Distance", "a Deflection Curve"},
                                         {"deflection", "", "Deflection", "a Deflection Curve"})
                                   .points;
  const TableCurve table = about("Reference", [&] {
    return readCurve(
        reference,
        {"distance", "distance|x|s|arc_length|length", options.distanceColumn, "DistanceColumn"},
        {"deflection", "deflection|displacement|[wv]|u_?[y2]", options.displacementArray,
         "DisplacementArray"});
  });
  const Eigen::Matrix2Xd knots = options.lengthScale * table.points;
  const auto distances = knots.row(0);
  const Eigen::Index count = own.cols();
  const double length = own(0, count - 1) - own(0, 0);
  const double span = distances(knots.cols() - 1) - distances(0);
  if (span > 5 * length || span < length / 50) {
    throw Error(std::setprecision(3), "Reference runs over a distance of ", span,
                ", and Input over ", length, ". Set LengthScale, or DistanceColumn.");
  }
  if (const auto twice = std::adjacent_find(distances.begin(), distances.end());
      twice != distances.end()) {
    throw Error("Reference has the distance ", *twice,
                " twice. Give it one row for each, and no empty rows.");
  }

  Points places(count);
  Eigen::VectorXd covered = Eigen::VectorXd::Zero(count);
  Eigen::MatrixXd deflections = Eigen::MatrixXd::Zero(1, count);
  for (Eigen::Index i = 0; i < count; ++i) {
    positions->GetTuple(i, places[i].data());
    const double distance = own(0, i);
    if (std::abs(distance - distances(0) - span / 2) <= (0.5 + 1e-3) * span) {
      // The cubic through the four nearest rows: straight lines would miss a bend between few rows.
      const Eigen::Index used = std::min<Eigen::Index>(4, knots.cols());
      const Eigen::Index next =
          std::upper_bound(distances.begin(), distances.end(), distance) - distances.begin();
      const auto near =
          knots.middleCols(std::clamp<Eigen::Index>(next - 2, 0, knots.cols() - used), used);
      for (Eigen::Index a = 0; a < used; ++a) {
        double term = near(1, a);
        for (Eigen::Index b = 0; b < used; ++b) {
          term *= a == b ? 1 : (distance - near(0, b)) / (near(0, a) - near(0, b));
        }
        deflections(i) += term;
      }
      covered[i] = 1;
    }
  }
  if (covered.isZero(0)) {
    throw Error("The curves do not overlap: Reference starts at distance ", distances(0),
                ". Measure it from Point1 of the Deflection Curve.");
  }
  Scorer scorer(places, covered, covered, {}, warnings);
  scorer.add("Deflection", table.name, own.row(1), deflections);
  return std::move(scorer.comparison);
}

}  // namespace pm
