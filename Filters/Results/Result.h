#pragma once

#include <vtkSmartPointer.h>

#include <optional>
#include "Core/Analysis/DeflectionCurve.h"
#include "Core/Math/Geometry.h"
#include "Filters/Results/ResultArrays.h"

namespace pm {

/// Where a result's points are.
enum class Positions { Automatic, Undeformed, Displaced };

struct ResultOptions {
  std::string displacementArray;
  Positions positions = Positions::Automatic;
  double lengthScale = 1;
};

/// A solver's output or foreign FEA results, taken back to the undeformed body.
struct Result {
  /// Throws if it is empty, or has no clear displacement. `expected` is where the undeformed body
  /// should lie, give or take `slack`, if that is known.
  Result(vtkDataObject* source, const ResultOptions& options, std::vector<std::string>& warnings,
         const Box& expected = {}, double slack = 0);

  /// From each rank's piece. A solver's particles stay in pieces. Anything else goes whole to the
  /// first rank, and the others get nothing.
  static std::optional<Result> ofPieces(vtkDataObject* source, const Ranks& ranks,
                                        const ResultOptions& options,
                                        std::vector<std::string>& warnings);

  Piece piece;

  /// Its blocks of the highest dimension, as one.
  vtkSmartPointer<vtkDataSet> data;
  int cellDimension = 0;
  /// It is the output of one of this plugin's solvers, live or from a file.
  bool isOurs = false;

  std::string displacementName;
  Points restPositions;
  Points displacements;

  /// The volume or mass that each point stands for, if the data tell; else 1.
  Eigen::VectorXd weights(const char* arrayName) const;

 private:
  Result() = default;
};

}  // namespace pm
