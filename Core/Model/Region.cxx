#include "Core/Model/Region.h"

#include "Core/Model/Error.h"

namespace pm {
namespace {

Vector3 direction(const Vector3& vector, const char* property) {
  if (vector.isZero(0)) {
    throw Error(property, " is (0, 0, 0). Give it a direction.");
  }
  return vector.stableNormalized();
}

void requireRadius(double radius) {
  if (radius < 0) {
    throw Error("Radius is ", radius, ". It must be 0 or more.");
  }
}

}  // namespace

Region everywhere() {
  return [](const Vector3&) { return 0.0; };
}

Region boxRegion(const Box& box, const Eigen::Isometry3d& placement) {
  return [box, toBox = placement.inverse()](const Vector3& point) {
    return box.exteriorDistance(toBox * point);
  };
}

Region sphereRegion(const Vector3& centre, double radius) {
  requireRadius(radius);
  return [=](const Vector3& point) { return (point - centre).norm() - radius; };
}

Region halfSpaceRegion(const Vector3& origin, const Vector3& normal) {
  return [origin, unit = direction(normal, "Normal")](const Vector3& point) {
    return unit.dot(point - origin);
  };
}

Region cylinderRegion(const Vector3& centre, const Vector3& axis, double radius) {
  requireRadius(radius);
  return [centre, radius, unit = direction(axis, "Axis")](const Vector3& point) {
    return unit.cross(point - centre).norm() - radius;
  };
}

}  // namespace pm
