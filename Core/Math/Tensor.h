#pragma once

#include "Core/Math/Scalar.h"

// Vectors and matrices of any number type: a double, SIMD lanes, or a GPU thread's float.
namespace pm {

template <class T, int D>
struct Vec {
  T at[D];
  PM_PORTABLE T& operator[](int i) { return at[i]; }
  PM_PORTABLE const T& operator[](int i) const { return at[i]; }
};

template <class T, int D>
struct Mat {
  T at[D][D];
  PM_PORTABLE T& operator()(int i, int j) { return at[i][j]; }
  PM_PORTABLE const T& operator()(int i, int j) const { return at[i][j]; }
};

template <class T, int D, class Entry>
PM_PORTABLE Vec<T, D> makeVec(Entry entry) {
  Vec<T, D> result;
  for (int i = 0; i < D; ++i) {
    result[i] = entry(i);
  }
  return result;
}

template <class T, int D, class Entry>
PM_PORTABLE Mat<T, D> makeMat(Entry entry) {
  Mat<T, D> result;
  for (int i = 0; i < D; ++i) {
    for (int j = 0; j < D; ++j) {
      result(i, j) = entry(i, j);
    }
  }
  return result;
}

/// Asks `entry` for the upper triangle only.
template <class T, int D, class Entry>
PM_PORTABLE Mat<T, D> makeSymmetric(Entry entry) {
  Mat<T, D> result;
  for (int i = 0; i < D; ++i) {
    for (int j = i; j < D; ++j) {
      result(i, j) = result(j, i) = entry(i, j);
    }
  }
  return result;
}

template <int D, class Term>
PM_PORTABLE auto sumOver(Term term) {
  auto sum = term(0);
  for (int i = 1; i < D; ++i) {
    sum += term(i);
  }
  return sum;
}

template <class T, int D>
PM_PORTABLE T dot(const Vec<T, D>& a, const Vec<T, D>& b) {
  return sumOver<D>([&](int i) { return a[i] * b[i]; });
}

template <class T, int D>
PM_PORTABLE Vec<T, D> minus(const Vec<T, D>& a, const Vec<T, D>& b) {
  return makeVec<T, D>([&](int i) { return a[i] - b[i]; });
}

template <class T, int D>
PM_PORTABLE T norm(const Vec<T, D>& a) {
  return sqrt(dot(a, a));
}

template <class T>
PM_PORTABLE Vec<T, 3> cross(const Vec<T, 3>& a, const Vec<T, 3>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <class T, int D>
PM_PORTABLE T trace(const Mat<T, D>& a) {
  return sumOver<D>([&](int i) { return a(i, i); });
}

template <class T, int D>
PM_PORTABLE T squaredNorm(const Mat<T, D>& a) {
  return sumOver<D>([&](int i) { return sumOver<D>([&](int j) { return a(i, j) * a(i, j); }); });
}

template <class T, int D>
PM_PORTABLE Mat<T, D> scaledIdentity(T value) {
  return makeMat<T, D>([&](int i, int j) { return i == j ? value : T(0.0); });
}

template <class T>
PM_PORTABLE T plusDiagonal(T entry, int i, int j, T diagonal) {
  return i == j ? entry + diagonal : entry;
}

/// The square of a symmetric matrix.
template <class T, int D>
PM_PORTABLE Mat<T, D> square(const Mat<T, D>& a) {
  return makeSymmetric<T, D>(
      [&](int i, int j) { return sumOver<D>([&](int k) { return a(i, k) * a(j, k); }); });
}

/// det(I + a) − 1, without the cancellation that would lose a small `a`.
template <class T, int D>
PM_PORTABLE T determinantExcess(const Mat<T, D>& a) {
  const auto minor2 = [&](int i, int j) { return a(i, i) * a(j, j) - a(i, j) * a(j, i); };
  if constexpr (D == 2) {
    return trace(a) + minor2(0, 1);
  } else {
    const T determinant = a(0, 0) * minor2(1, 2) -
                          a(0, 1) * (a(1, 0) * a(2, 2) - a(1, 2) * a(2, 0)) +
                          a(0, 2) * (a(1, 0) * a(2, 1) - a(1, 1) * a(2, 0));
    return trace(a) + (minor2(0, 1) + minor2(0, 2) + minor2(1, 2) + determinant);
  }
}

template <int D>
constexpr int symmetricCount = D*(D + 1) / 2;

/// Where entry (i, j) of a symmetric matrix is stored: the diagonal first.
template <int D>
constexpr int symmetricIndex(int i, int j) {
  return i == j ? i : D + i + j - 1;
}

template <class T, int D>
PM_PORTABLE Mat<T, D> unpackSymmetric(const T* packed) {
  return makeSymmetric<T, D>([&](int i, int j) { return packed[symmetricIndex<D>(i, j)]; });
}

template <class T, int D>
PM_PORTABLE void packSymmetric(const Mat<T, D>& a, T* packed) {
  for (int i = 0; i < D; ++i) {
    for (int j = i; j < D; ++j) {
      packed[symmetricIndex<D>(i, j)] = a(i, j);
    }
  }
}

}  // namespace pm
