#pragma once

#include "Core/Math/Tensor.h"

// Finite strain of isotropic materials, from b = F Fᵀ − I. Holding the difference from the
// identity keeps a strain of 1e-6 in a float, whatever the rotation.
namespace pm {

/// The value of b after the further deformation I + `increment`.
template <class T, int D>
PM_PORTABLE Mat<T, D> deformed(const Mat<T, D>& b, const Mat<T, D>& increment) {
  const auto half = makeMat<T, D>([&](int i, int j) {
    return increment(i, j) + sumOver<D>([&](int k) { return increment(i, k) * b(k, j); });
  });
  return makeSymmetric<T, D>([&](int i, int j) {
    return b(i, j) + (half(i, j) + half(j, i) +
                      sumOver<D>([&](int k) { return half(i, k) * increment(j, k); }));
  });
}

template <class T, int D>
struct Stretch {
  Mat<T, D> strain;  ///< V − I, with V = √(F Fᵀ) the left stretch.
  T dilation;        ///< det F − 1.
};

/// √(I + b) − I by its series, which is good to a float up to this norm of b.
constexpr double mostNormForSeries = 0.15;

template <class T>
PM_PORTABLE Mat<T, 3> strainBySeries(const Mat<T, 3>& b) {
  const auto minor2 = [&](int i, int j) { return b(i, i) * b(j, j) - b(i, j) * b(i, j); };
  const T first = trace(b);
  const T second = minor2(0, 1) + minor2(0, 2) + minor2(1, 2);
  const T third = b(0, 0) * minor2(1, 2) - b(0, 1) * (b(0, 1) * b(2, 2) - b(1, 2) * b(0, 2)) +
                  b(0, 2) * (b(0, 1) * b(1, 2) - b(1, 1) * b(0, 2));
  // Horner's rule on c₀ + c₁·b + c₂·b², with Cayley-Hamilton for each b³.
  Vec<T, 3> c = {T(7.0 / 256), T(-21.0 / 1024), T(33.0 / 2048)};
  const double terms[5] = {-5.0 / 128, 1.0 / 16, -1.0 / 8, 0.5, 0};
  for (const double term : terms) {
    c = {T(term) + c[2] * third, c[0] - c[2] * second, c[1] + c[2] * first};
  }
  const auto squared = square(b);
  return makeSymmetric<T, 3>([&](int i, int j) {
    return plusDiagonal(c[1] * b(i, j) + c[2] * squared(i, j), i, j, c[0]);
  });
}

/// Takes the square root by Cayley-Hamilton (Hoger and Carlson 1984), with no eigenvectors.
template <class T, int D>
PM_PORTABLE Stretch<T, D> stretchOf(const Mat<T, D>& b) {
  const T excess = max(determinantExcess(b), T(-1.0 + 1e-7));
  const T volume = sqrt(T(1.0) + excess);
  const T dilation = excess / (T(1.0) + volume);
  if constexpr (D == 2) {
    const T rise = trace(b) + T(2.0) * dilation;
    const T stretchSum = sqrt(T(4.0) + rise);
    const T shift = dilation - rise / (stretchSum + T(2.0));
    const T scale = T(1.0) / stretchSum;
    return {makeSymmetric<T, D>(
                [&](int i, int j) { return plusDiagonal(b(i, j), i, j, shift) * scale; }),
            dilation};
  } else {
    // Lanes are floats. The series spares them a long chain of roots and divisions.
    if (!std::is_arithmetic_v<T> &&
        !anyOf<T>(squaredNorm(b) > T(mostNormForSeries * mostNormForSeries))) {
      return {strainBySeries(b), dilation};
    }
    const auto full =
        makeSymmetric<T, D>([&](int i, int j) { return plusDiagonal(b(i, j), i, j, T(1.0)); });
    const auto fullSquared = square(full);
    const T first = trace(full);
    const T second = T(0.5) * (first * first - trace(fullSquared));
    // tr V is the largest root of a quartic; Newton's method descends to it from this bound.
    T stretchSum = sqrt(first + T(2.0) * sqrt(T(3.0) * max(second, T(0.0))));
    for (int iteration = 0; iteration < 4; ++iteration) {
      const T pairs = T(0.5) * (stretchSum * stretchSum - first);
      const T correction = (pairs * pairs - second - T(2.0) * stretchSum * volume) /
                           (T(2.0) * (pairs * stretchSum - volume));
      stretchSum -= correction;
      if (!anyOf<T>(correction > T(1e-5))) {
        break;  // The next one would be its square.
      }
    }
    const T pairs = T(0.5) * (stretchSum * stretchSum - first);
    const T scale = T(1.0) / (stretchSum * pairs - volume);
    const T linear = (stretchSum * stretchSum - pairs) * scale;
    const T constant = stretchSum * volume * scale - T(1.0);
    const auto roughSquared = square(makeSymmetric<T, D>([&](int i, int j) {
      return plusDiagonal(linear * full(i, j) - scale * fullSquared(i, j), i, j, constant);
    }));
    // One pass of 2e + e² = b restores the relative precision of a small strain e.
    return {
        makeSymmetric<T, D>([&](int i, int j) { return T(0.5) * (b(i, j) - roughSquared(i, j)); }),
        dilation};
  }
}

/// How a plate's thickness follows its area in plane stress; see Lame::thinning.
template <class T>
PM_PORTABLE T thicknessStretch(T thinning, T dilation) {
  return T(1.0) / max(T(1.0) + thinning * dilation, T(0.1));
}

/// Above 0 if the symmetric matrix sign·(a − bound·I) is positive definite.
template <class T, int D>
PM_PORTABLE T leastMinor(const Mat<T, D>& a, T bound, T sign) {
  const T xx = a(0, 0) - bound;
  const T yy = a(1, 1) - bound;
  const T flat = xx * yy - a(0, 1) * a(0, 1);
  T least = min(sign * xx, flat);
  if constexpr (D == 3) {
    least = min(least, sign * (flat * (a(2, 2) - bound) + T(2.0) * a(0, 1) * a(0, 2) * a(1, 2) -
                               xx * a(1, 2) * a(1, 2) - yy * a(0, 2) * a(0, 2)));
  }
  return least;
}

template <class T, int D>
struct Principal {
  Vec<T, D> values;
  Mat<T, D> axes;  ///< Column i belongs to values[i].

  PM_PORTABLE Mat<T, D> assemble() const {
    return makeSymmetric<T, D>([&](int i, int j) {
      return sumOver<D>([&](int k) { return axes(i, k) * values[k] * axes(j, k); });
    });
  }
};

/// Zeroes a(P, Q) by one Jacobi rotation, which it also applies to `axes`.
template <int P, int Q, class T, int D>
PM_PORTABLE void rotateToDiagonal(Mat<T, D>& a, Mat<T, D>& axes) {
  const T gap = T(0.5) * (a(Q, Q) - a(P, P));
  const T root = sqrt(gap * gap + a(P, Q) * a(P, Q) + T(1e-36));
  const T along = abs(gap) + root;
  const T tangent = select(gap < T(0.0), -a(P, Q), a(P, Q)) / along;
  const T cosine = along / sqrt(along * along + a(P, Q) * a(P, Q));
  const T sine = tangent * cosine;
  const auto rotate = [&](T& p, T& q) {
    const T turned = cosine * p - sine * q;
    q = sine * p + cosine * q;
    p = turned;
  };
  a(P, P) -= tangent * a(P, Q);
  a(Q, Q) += tangent * a(P, Q);
  a(P, Q) = a(Q, P) = T(0.0);
  if constexpr (D == 3) {
    constexpr int other = 3 - P - Q;
    rotate(a(other, P), a(other, Q));
    a(P, other) = a(other, P);
    a(Q, other) = a(other, Q);
  }
  for (int i = 0; i < D; ++i) {
    rotate(axes(i, P), axes(i, Q));
  }
}

/// Eigenvalues and axes of a symmetric matrix to float precision.
template <class T, int D>
PM_PORTABLE Principal<T, D> principalOf(Mat<T, D> a) {
  auto axes = scaledIdentity<T, D>(T(1.0));
  if constexpr (D == 2) {
    rotateToDiagonal<0, 1>(a, axes);
  } else {
    for (int sweep = 0; sweep < 4; ++sweep) {
      rotateToDiagonal<0, 1>(a, axes);
      rotateToDiagonal<0, 2>(a, axes);
      rotateToDiagonal<1, 2>(a, axes);
      const T left = a(0, 1) * a(0, 1) + a(0, 2) * a(0, 2);
      if (!anyOf<T>(left > T(1e-13) * sumOver<D>([&](int i) { return a(i, i) * a(i, i); }))) {
        break;
      }
    }
  }
  return {makeVec<T, D>([&](int i) { return a(i, i); }), axes};
}

}  // namespace pm
