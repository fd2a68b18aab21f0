#pragma once

#include <vtkDataSet.h>

#include <Eigen/Core>
#include <string>
#include <vector>

// Finds displacement and stress among the arrays that FEA programs write.
namespace pm {

/// Of the last two of six components.
enum class StressOrder { Automatic, YzXz, XzYz };

struct Quantity {
  std::string name;  ///< For split components, what their names have in common. Empty if none.
  Eigen::MatrixXd values;  ///< X Y Z, or XX YY ZZ XY YZ XZ; a column for each point or cell.
  bool onCells = false;
  bool isOrderKnown = true;
};

/// The array named `chosen`, or if that is empty the one that is clearly meant. Each throws if
/// there are several, and warns if it goes by shape alone. A missing displacement throws too.
Quantity findDisplacement(vtkDataSet* data, const std::string& chosen,
                          std::vector<std::string>& warnings);
Quantity findStress(vtkDataSet* data, const std::string& chosen, StressOrder order,
                    std::vector<std::string>& warnings);

}  // namespace pm
