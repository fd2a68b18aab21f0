#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "Core/State/Checkpoint.h"

namespace pm {

/// Which columns a type is stored as. A number, or a vector or matrix of fixed size, is one. A
/// struct names its members, and gives a default to each that a stored table may lack:
///
///     template <class Visit>
///     void forColumns(Visit& visit) {
///       visit("Position", position);
///       visit("Temperature", temperature, 293.15);
///     }
///
/// The name of a member that is a struct itself goes in front of that struct's names.
class RowSchema {
 public:
  struct Member {
    std::string name;
    NumberType type;
    int width;
    bool isFlag;
    std::ptrdiff_t offset;
    std::optional<double> fallback;
  };

  template <class Row>
  static RowSchema of(const std::string& name, std::optional<double> fallback = {}) {
    Row sample{};
    RowSchema schema;
    schema.rowBytes = sizeof(Row);
    Walker{schema, reinterpret_cast<const char*>(&sample), ""}(name, sample, fallback);
    return schema;
  }

  std::vector<Member> members;
  std::size_t rowBytes = 0;

 private:
  struct Walker;

  template <class T>
  static auto hasColumns(T* row)
      -> decltype(row->forColumns(std::declval<Walker&>()), std::true_type());
  static std::false_type hasColumns(const void* row);

  // The number that a type is made of.
  template <class T>
  static std::enable_if_t<std::is_scalar_v<T>, T> numberIn(T&);
  template <class T>
  static auto numberIn(T& values) -> std::decay_t<decltype(*values.data())>;
  template <class T>
  static auto numberIn(T& vector) -> std::decay_t<decltype(vector.at[0])>;
  template <class T>
  static auto numberIn(T& quaternion) -> std::decay_t<decltype(quaternion.coeffs().w())>;

  struct Walker {
    RowSchema& schema;
    const char* row;
    std::string prefix;

    template <class T>
    void operator()(const std::string& name, T& member, std::optional<double> fallback = {}) {
      if constexpr (decltype(hasColumns(&member))::value) {
        Walker inner{schema, row, prefix + name};
        member.forColumns(inner);
      } else {
        using Number = decltype(numberIn(member));
        constexpr std::size_t size = sizeof(Number);
        static_assert(std::is_trivially_destructible_v<T> && (size == 1 || size == 4 || size == 8));
        const NumberType whole = size == 1   ? NumberType::Byte
                                 : size == 4 ? NumberType::Int32
                                             : NumberType::Int64;
        const NumberType real = size == 4 ? NumberType::Float32 : NumberType::Float64;
        schema.members.push_back({prefix + name, std::is_floating_point_v<Number> ? real : whole,
                                  static_cast<int>(sizeof(T) / size), std::is_same_v<Number, bool>,
                                  reinterpret_cast<const char*>(&member) - row, fallback});
      }
    }
  };
};

}  // namespace pm
