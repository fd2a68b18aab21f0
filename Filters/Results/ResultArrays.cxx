#include "Filters/Results/ResultArrays.h"

#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkPointData.h>

#include <map>
#include <regex>

#include "Core/Model/Error.h"
#include "Filters/Setup/TableReader.h"

namespace pm {
namespace {

struct Kind {
  const char* meaning;
  const char* property;
  int rows;
  std::regex suffix;  ///< A stem, and a component.
  std::regex usualNames;
  std::regex otherNames;  ///< Of arrays with the same shape that are surely something else.
};

const Kind displacement{
    "displacement",
    "DisplacementArray",
    3,
    std::regex("(?!.*[xyz123]{2}$)(.+?)[_ .:]?([xyz123])"),
    std::regex("u|disp_?|displ|displacements?|.*depl"),
    std::regex(".*(normal|veloc|accel|force|moment|coord|stress|strain|error).*|rf|v|a")};
const Kind stress{"stress",
                  "StressArray",
                  6,
                  std::regex("(.*?)[_ .:]?([xyz]{2}|[123]{2})"),
                  std::regex("s|sigma|(cauchy[_ ]?)?stress(es|_)?|.*sigm_noeu"),
                  std::regex(".*(strain|eps|grad|error).*|[lpmn]?e")};

// One component of an array.
struct Source {
  vtkDataArray* array = nullptr;
  int component = 0;
};

struct Candidate {
  std::array<Source, 6> rows;
  bool onCells = false;
  bool isOrderKnown = true;
};

int rowOf(const std::string& suffix) {
  const auto axis = [](char letter) { return letter >= 'x' ? letter - 'x' : letter - '1'; };
  const int a = axis(suffix.front());
  const int b = axis(suffix.back());
  return a == b ? a : a + b == 1 ? 3 : a + b == 3 ? 4 : 5;
}

bool areAlike(vtkDataArray* array, int a, int b) {
  double size = 0;
  double difference = 0;
  for (vtkIdType i = 0; i < array->GetNumberOfTuples(); ++i) {
    size += std::abs(array->GetComponent(i, a));
    difference += std::abs(array->GetComponent(i, a) - array->GetComponent(i, b));
  }
  return difference <= 1e-5 * size;
}

// Which component holds each row, or −1. Empty if the array cannot be a stress.
std::vector<int> stressLayout(vtkDataArray* array, StressOrder order, bool& isOrderKnown) {
  const int count = array->GetNumberOfComponents();
  std::vector<int> named(6, -1);
  for (int i = 0; i < count; ++i) {
    std::smatch parts;
    const std::string name =
        lowerCase(array->GetComponentName(i) != nullptr ? array->GetComponentName(i) : "");
    if (std::regex_match(name, parts, stress.suffix)) {
      named[rowOf(parts[2])] = i;
    }
  }
  const bool isPacked = count == 6 || count == 10;
  if (named[0] >= 0 && named[1] >= 0 && named[3] >= 0 &&
      !(isPacked && order != StressOrder::Automatic)) {
    return named;
  }
  if (isPacked) {
    isOrderKnown = order != StressOrder::Automatic;
    return order == StressOrder::XzYz ? std::vector{0, 1, 2, 3, 5, 4}
                                      : std::vector{0, 1, 2, 3, 4, 5};
  }
  if (count == 4) {
    return areAlike(array, 1, 2) ? std::vector{0, 3, -1, 1, -1, -1}
                                 : std::vector{0, 1, 2, 3, -1, -1};
  }
  return count == 9 ? std::vector{0, 4, 8, 1, 5, 2} : std::vector<int>();
}

std::map<std::string, Candidate> candidatesIn(vtkFieldData* arrays, const Kind& kind,
                                              StressOrder order) {
  std::map<std::string, Candidate> whole;
  std::map<std::string, Candidate> split;
  for (int i = 0; i < arrays->GetNumberOfArrays(); ++i) {
    vtkDataArray* array = arrays->GetArray(i);
    if (array == nullptr || array->GetName() == nullptr) {
      continue;
    }
    const std::string name = array->GetName();
    const std::string lower = lowerCase(name);
    const int count = array->GetNumberOfComponents();
    bool isOrderKnown = true;
    std::vector<int> layout;
    if (std::smatch parts; count == 1 && std::regex_match(lower, parts, kind.suffix)) {
      split[name.substr(0, parts.length(1))].rows[rowOf(parts[2])] = {array};
    } else if (kind.rows == 6) {
      layout = stressLayout(array, order, isOrderKnown);
    } else if (count == 2 || count == 3 ||
               (count == 6 && std::regex_match(lower, kind.usualNames))) {
      layout = {0, 1, count > 2 ? 2 : -1};  // Shells add three rotations.
    }
    for (std::size_t row = 0; row < layout.size(); ++row) {
      whole[name].rows[row] = {layout[row] >= 0 ? array : nullptr, layout[row]};
      whole[name].isOrderKnown = isOrderKnown;
    }
  }
  for (auto& [stem, candidate] : split) {
    // The IOSS reader gathers xy, yz and zx into one array, if they do not follow the other three.
    vtkDataArray* shear = arrays->GetArray(stem.c_str());
    for (int i = 0;
         kind.rows == 6 && shear != nullptr && shear->GetNumberOfComponents() == 3 && i < 3; ++i) {
      candidate.rows[3 + i] = {shear, i};
    }
    if (candidate.rows[0].array != nullptr && candidate.rows[1].array != nullptr) {
      whole.emplace(stem, candidate);
    }
  }
  return whole;
}

Quantity read(const std::string& name, const Candidate& candidate, const Kind& kind,
              std::vector<std::string>& warnings) {
  Eigen::MatrixXd values =
      Eigen::MatrixXd::Zero(kind.rows, candidate.rows[0].array->GetNumberOfTuples());
  for (int row = 0; row < kind.rows; ++row) {
    const auto [array, component] = candidate.rows[row];
    for (Eigen::Index i = 0; array != nullptr && i < values.cols(); ++i) {
      values(row, i) = array->GetComponent(i, component);
    }
  }
  if (!(values.array().abs() < 1e100).all()) {
    throw Error("The array ", name,
                " holds values that are not finite. Remove those cells with Threshold.");
  }
  if (kind.rows == 6 && candidate.rows[3].array == nullptr) {
    warnings.push_back(
        text("The stress ", name, " has no shear components, so they are taken as 0."));
  }
  return {name, std::move(values), candidate.onCells, candidate.isOrderKnown};
}

Quantity find(vtkDataSet* data, const std::string& chosen, const Kind& kind, StressOrder order,
              std::vector<std::string>& warnings) {
  std::map<std::string, Candidate> candidates = candidatesIn(data->GetPointData(), kind, order);
  for (auto [name, candidate] : candidatesIn(data->GetCellData(), kind, order)) {
    candidate.onCells = true;
    candidates.emplace(name, candidate);
  }
  std::vector<std::string> usual;
  std::vector<std::string> possible;
  std::string all;
  for (const auto& [name, candidate] : candidates) {
    all += (all.empty() ? "" : ", ") + name;
    if (chosen.empty() ? std::regex_match(lowerCase(name), kind.usualNames) : name == chosen) {
      usual.push_back(name);
    } else if (chosen.empty() && !std::regex_match(lowerCase(name), kind.otherNames)) {
      possible.push_back(name);
    }
  }
  if (usual.empty() && possible.size() == 1) {
    usual = possible;
    warnings.push_back(text("The array ", usual[0], " is taken as the ", kind.meaning,
                            ", from its shape alone. Set ", kind.property, " to confirm it."));
  }
  if (usual.size() == 1) {
    return read(usual[0], candidates.at(usual[0]), kind, warnings);
  }
  if (usual.size() + possible.size() > 1) {
    throw Error("Several arrays could be the ", kind.meaning, ": ", all, ". Set ", kind.property,
                " to one.");
  }
  if (!chosen.empty() || kind.rows == 3) {
    throw Error("It has no ", kind.meaning, " array", chosen.empty() ? "" : " named " + chosen,
                ". ",
                all.empty() ? "Connect a solver's output or FEA results, with one in every block."
                            : text("Set ", kind.property, " to one of: ", all, "."));
  }
  return {};
}

}  // namespace

Quantity findDisplacement(vtkDataSet* data, const std::string& chosen,
                          std::vector<std::string>& warnings) {
  return find(data, chosen, displacement, StressOrder::Automatic, warnings);
}

Quantity findStress(vtkDataSet* data, const std::string& chosen, StressOrder order,
                    std::vector<std::string>& warnings) {
  return find(data, chosen, stress, order, warnings);
}

}  // namespace pm
