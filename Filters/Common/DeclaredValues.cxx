#include "Filters/Common/DeclaredValues.h"

namespace pm {

Declaration completed(const Declaration& declaration) {
  Declaration whole = defaultsFor(declaration);
  whole.update(declaration);
  return whole;
}

double numberAt(const Declaration& object, const char* name, const Range& range) {
  const double value = object.at(name);
  checkParameter(name, value, range);
  return value;
}

Vector3 vectorAt(const Declaration& object, const char* name, int first, int stride) {
  Vector3 vector;
  for (int i = 0; i < 3; ++i) {
    vector[i] = object.at(name).at(first + i * stride);
    checkParameter(name, vector[i]);
  }
  return vector;
}

std::pair<Box, Eigen::Isometry3d> readBox(const Declaration& box) {
  const Vector3 length = vectorAt(box, "Length");
  const bool scalesBounds = numberAt(box, "UseReferenceBounds") != 0;
  Box extent(scalesBounds ? Vector3(vectorAt(box, "Bounds", 0, 2).cwiseProduct(length))
                          : Vector3::Zero());
  extent.extend(scalesBounds ? Vector3(vectorAt(box, "Bounds", 1, 2).cwiseProduct(length))
                             : length);
  const Vector3 angles = vectorAt(box, "Rotation") * M_PI / 180;
  return {extent, Eigen::Translation3d(vectorAt(box, "Position")) *
                      Eigen::AngleAxisd(angles.z(), Vector3::UnitZ()) *
                      Eigen::AngleAxisd(angles.x(), Vector3::UnitX()) *
                      Eigen::AngleAxisd(angles.y(), Vector3::UnitY())};
}

}  // namespace pm
