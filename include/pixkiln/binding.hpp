// Lets a struct gain members without breaking `auto [a, b] = value` in programs that were written before.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

/// At global scope, after the struct. A structured binding then takes the listed members, each written as
/// `self.member`, however many follow them.
// NOLINTBEGIN(bugprone-macro-parentheses): `Struct` is a type.
#define PIXKILN_BINDS(Struct, count, ...)                                                                  \
  namespace pixkiln {                                                                                      \
  template <std::size_t index, typename Self>                                                              \
  requires std::is_same_v<std::remove_cvref_t<Self>, Struct>                                               \
  constexpr auto&& get(Self&& self) {                                                                      \
    auto& member = std::get<index>(std::tie(__VA_ARGS__));                                                 \
    using Member = std::remove_reference_t<decltype(member)>;                                              \
    return static_cast<std::conditional_t<std::is_reference_v<Self>, Member&, Member&&>>(member);          \
  }                                                                                                        \
  }                                                                                                        \
  template <>                                                                                              \
  struct std::tuple_size<pixkiln::Struct> : std::integral_constant<std::size_t, count> {};                 \
  template <std::size_t index>                                                                             \
  struct std::tuple_element<index, pixkiln::Struct> {                                                      \
    using type = std::remove_reference_t<decltype(pixkiln::get<index>(std::declval<pixkiln::Struct&>()))>; \
  }
// NOLINTEND(bugprone-macro-parentheses)
