#pragma once

#include <vtkTable.h>

#include "Core/Stepping/Frame.h"
#include "Filters/Results/Result.h"

namespace pm {

struct ComparisonOptions : ResultOptions {
  std::string stressArray;  ///< "None" leaves stress out.
  StressOrder stressOrder = StressOrder::Automatic;
  double stressScale = 1;
  std::string distanceColumn;
};

/// How far one quantity is from the reference, over the points that the reference covers.
struct Discrepancy {
  std::string quantity;
  std::string referenceArray;
  double relativeL2 = 0;
  double largest = 0;
  double relativeLargest = 0;       ///< Over the reference's largest value.
  Vector3 place = Vector3::Zero();  ///< Of the largest, undeformed.
};

struct Comparison {
  std::vector<Array> arrays;  ///< For each point or row of the input; 0 where it is not covered.
  std::vector<Discrepancy> summary;
  double coverage = 0;

  /// If Input is a mode of vibration or of buckling.
  struct Mode {
    std::string valueName;  ///< Frequency or LoadFactor.
    double value;
    double referenceValue;  ///< 0 if the reference does not tell.
    double assurance;       ///< The modal assurance criterion, from 0 to 1.
  };
  std::optional<Mode> mode;
};

/// Each throws where a number would be a guess, and warns where it may mislead.
Comparison compareFields(const Result& input, vtkDataObject* reference,
                         const ComparisonOptions& options, std::vector<std::string>& warnings);
Comparison compareCurves(vtkTable* curve, vtkTable* reference, const ComparisonOptions& options,
                         std::vector<std::string>& warnings);

}  // namespace pm
