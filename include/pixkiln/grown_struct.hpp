// Keeps a structured binding of a struct as long as it was, when members are added at its end. Such a struct
// lists the members to bind in bound_members().
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

namespace pixkiln {

template <typename T>
concept GrownStruct = std::is_same_v<T, std::remove_cvref_t<T>> && requires {
  T::bound_members();
};

template <std::size_t index, typename Self>
requires GrownStruct<std::remove_cvref_t<Self>>
constexpr decltype(auto) get(Self&& self) {
  return (std::forward<Self>(self).*std::get<index>(std::remove_cvref_t<Self>::bound_members()));
}

}  // namespace pixkiln

// NOLINTBEGIN(bugprone-std-namespace-modification): only pixkiln's own structs meet the concept.
template <pixkiln::GrownStruct T>
struct std::tuple_size<T> : std::tuple_size<decltype(T::bound_members())> {};

template <std::size_t index, pixkiln::GrownStruct T>
struct std::tuple_element<index, T> {
  using type = std::remove_reference_t<decltype(pixkiln::get<index>(std::declval<T&>()))>;
};
// NOLINTEND(bugprone-std-namespace-modification)
