#if defined(PM_RECORDS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_RECORDS_H
#undef PM_RECORDS_H
#else
#define PM_RECORDS_H
#endif

#include <cstring>

#include "Core/Simd/Lanes.h"

HWY_BEFORE_NAMESPACE();
// A record is a few numbers of one item in one register. These turn records into lanes and back.
namespace pm::HWY_NAMESPACE {

using Double4 = double __attribute__((vector_size(32)));
using Float4 = float __attribute__((vector_size(16)));
using Float8 = float __attribute__((vector_size(32)));

template <class Record>
Record loadRecord(const void* from) {
  Record record;
  std::memcpy(&record, from, sizeof record);
  return record;
}
template <class Record>
void storeRecord(Record record, void* to) {
  std::memcpy(to, &record, sizeof record);
}

inline Float4 narrowed(Double4 record) { return __builtin_convertvector(record, Float4); }
inline Float4 lowerOf(Float8 record) { return __builtin_shufflevector(record, record, 0, 1, 2, 3); }

/// The first three numbers of one, and the last of another.
inline Double4 withLast(Double4 record, Double4 last) {
  return __builtin_shufflevector(record, last, 0, 1, 2, 7);
}

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3

// GCC 12 would take these three through memory or in halves.
inline Double4 widened(Float4 record) {
  return hn::PromoteTo(hn::Full256<double>(), hn::Vec128<float>{record}).raw;
}
inline Float8 joined(Float4 lower, Float4 upper) {
  return hn::Combine(hn::Full256<float>(), hn::Vec128<float>{upper}, hn::Vec128<float>{lower}).raw;
}
inline Float4 upperOf(Float8 record) {
  return hn::UpperHalf(hn::Full128<float>(), hn::Vec256<float>{record}).raw;
}

// A block is 16 bytes of a register. Moves within blocks are the cheap ones.
namespace blocks {

using Register = hn::Vec<Doubles::Tag>;

template <class Record>
Register bitsOf(const Record& recordOf, int first, [[maybe_unused]] int second) {
  const auto half = [&](int i) { return hn::Vec256<double>{(Double4)recordOf(i)}; };
#if HWY_TARGET == HWY_AVX3
  return hn::Combine(Doubles::Tag(), half(second), half(first));
#else
  return half(first);
#endif
}

/// The even or the odd blocks of `a`, and then those of `b`.
template <int Odd>
Register alternate(Register a, Register b) {
  constexpr int i = 2 * Odd;
#if HWY_TARGET == HWY_AVX3
  return {
      __builtin_shufflevector(a.raw, b.raw, i, i + 1, i + 4, i + 5, i + 8, i + 9, i + 12, i + 13)};
#else
  return {__builtin_shufflevector(a.raw, b.raw, i, i + 1, i + 4, i + 5)};
#endif
}

/// The blocks of one half of each, in turn. It undoes alternate().
template <int Upper>
Register interleave(Register a, Register b) {
#if HWY_TARGET == HWY_AVX3
  constexpr int i = 4 * Upper;
  return {
      __builtin_shufflevector(a.raw, b.raw, i, i + 1, i + 8, i + 9, i + 2, i + 3, i + 10, i + 11)};
#else
  return alternate<Upper>(a, b);
#endif
}

/// Transposes the 4 × 4 floats in each block.
inline void transpose(Register* rows) {
  const Floats::Tag floats;
  const Doubles::Tag doubles;
  Register pairs[4];
  for (int k = 0; k < 4; k += 2) {
    const auto a = hn::BitCast(floats, rows[k]);
    const auto b = hn::BitCast(floats, rows[k + 1]);
    pairs[k] = hn::BitCast(doubles, hn::InterleaveLower(floats, a, b));
    pairs[k + 1] = hn::BitCast(doubles, hn::InterleaveUpper(floats, a, b));
  }
  for (std::ptrdiff_t k = 0; k < 2; ++k) {
    rows[2 * k] = hn::InterleaveLower(doubles, pairs[k], pairs[k + 2]);
    rows[2 * k + 1] = hn::InterleaveUpper(doubles, pairs[k], pairs[k + 2]);
  }
}

template <int N>
void transposed(const Vec<Floats, N>& rows, int first, int part, Register* to) {
  for (int k = 0; k < 4; ++k) {
    to[k] = hn::BitCast(Doubles::Tag(), rows[first + k].raw[part]);
  }
  transpose(to);
}

}  // namespace blocks

/// From recordOf(lane).
template <class Record>
Vec<Doubles, 4> doublesOf(const Record& recordOf) {
  const Doubles::Tag tag;
  Vec<Doubles, 4> rows;
  for (int p = 0; p < parts; ++p) {
    blocks::Register pairs[2][2];
    for (int half = 0; half < 2; ++half) {
      const int first = (2 * p + half) * Doubles::width / 2;
      const auto even = blocks::bitsOf(recordOf, first, first + 2);
      const auto odd = blocks::bitsOf(recordOf, first + 1, first + 3);
      pairs[0][half] = hn::InterleaveLower(tag, even, odd);
      pairs[1][half] = hn::InterleaveUpper(tag, even, odd);
    }
    for (int k = 0; k < 2; ++k) {
      rows[k].raw[p] = blocks::alternate<0>(pairs[k][0], pairs[k][1]);
      rows[k + 2].raw[p] = blocks::alternate<1>(pairs[k][0], pairs[k][1]);
    }
  }
  return rows;
}

template <class Record>
Vec<Floats, 8> floatsOf(const Record& recordOf) {
  Vec<Floats, 8> rows;
  for (int p = 0; p < parts; ++p) {
    blocks::Register quads[8];
    for (int k = 0; k < 4; ++k) {
      const int first = p * Floats::width + k;
      const int later = first + Floats::width / 2;
      const auto a = blocks::bitsOf(recordOf, first, first + 4);
      const auto b = blocks::bitsOf(recordOf, later, later + 4);
      quads[k] = blocks::alternate<0>(a, b);
      quads[k + 4] = blocks::alternate<1>(a, b);
    }
    blocks::transpose(quads);
    blocks::transpose(quads + 4);
    for (int k = 0; k < 8; ++k) {
      rows[k].raw[p] = hn::BitCast(Floats::Tag(), quads[k]);
    }
  }
  return rows;
}

/// Where storeRecords() puts the record of a lane.
constexpr int placeOfRecord(int lane) {
  constexpr int width = Floats::width;
  return lane / width * width + lane % 4 * (width / 4) + lane % width / 4;
}

template <int N>
void storeRecords(const Vec<Floats, N>& rows, float* to) {
  for (std::ptrdiff_t p = 0; p < parts; ++p) {
    blocks::Register quads[N];
    const auto store = [&](blocks::Register bits, std::ptrdiff_t index) {
      hn::StoreU(hn::BitCast(Floats::Tag(), bits), Floats::Tag(),
                 to + (N * p + index) * Floats::width);
    };
    for (int first = 0; first < N; first += 4) {
      blocks::transposed(rows, first, p, quads + first);
    }
    for (std::ptrdiff_t k = 0; k < 4; ++k) {
      if constexpr (N == 4) {
        store(quads[k], k);
      } else {
        store(blocks::interleave<0>(quads[k], quads[k + 4]), 2 * k);
        store(blocks::interleave<1>(quads[k], quads[k + 4]), 2 * k + 1);
      }
    }
  }
}

/// Of two sets of lanes, which together are as many as those of floats.
inline Floats narrowed(const Doubles& lower, const Doubles& upper) {
  const hn::Rebind<float, Doubles::Tag> half;
  const auto both = [&](blocks::Register a, blocks::Register b) {
    return hn::Combine(Floats::Tag(), hn::DemoteTo(half, b), hn::DemoteTo(half, a));
  };
  return Floats::of([&](int p) HWY_ATTR {
    return parts == 1 ? both(lower.raw[0], upper.raw[0])
           : p == 0   ? both(lower.raw[0], lower.raw[parts - 1])
                      : both(upper.raw[0], upper.raw[parts - 1]);
  });
}

#else

inline Double4 widened(Float4 record) { return __builtin_convertvector(record, Double4); }
inline Float8 joined(Float4 lower, Float4 upper) {
  return __builtin_shufflevector(lower, upper, 0, 1, 2, 3, 4, 5, 6, 7);
}
inline Float4 upperOf(Float8 record) { return __builtin_shufflevector(record, record, 4, 5, 6, 7); }

template <class Real, int N, class Record>
Vec<Lanes<Real>, N> lanesOf(const Record& recordOf) {
  Real rows[N][Lanes<Real>::count];
  for (int lane = 0; lane < Lanes<Real>::count; ++lane) {
    const auto record = recordOf(lane);
    for (int k = 0; k < N; ++k) {
      rows[k][lane] = record[k];
    }
  }
  return makeVec<Lanes<Real>, N>([&](int k) { return Lanes<Real>::load(rows[k]); });
}
template <class Record>
Vec<Doubles, 4> doublesOf(const Record& recordOf) {
  return lanesOf<double, 4>(recordOf);
}
template <class Record>
Vec<Floats, 8> floatsOf(const Record& recordOf) {
  return lanesOf<float, 8>(recordOf);
}

constexpr int placeOfRecord(int lane) { return lane; }

template <int N>
void storeRecords(const Vec<Floats, N>& rows, float* to) {
  for (int k = 0; k < N; ++k) {
    float row[Floats::count];
    rows[k].store(row);
    for (int lane = 0; lane < Floats::count; ++lane) {
      to[N * lane + k] = row[lane];
    }
  }
}

inline Floats narrowed(const Doubles& lower, const Doubles& upper) {
  float both[2 * Doubles::count];
  storeNarrowed(lower, both);
  storeNarrowed(upper, both + Doubles::count);
  return Floats::load(both);
}

#endif

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
