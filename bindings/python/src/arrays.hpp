// NumPy arrays of what the library has made.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "errors.hpp"
#include "tokload/api/span.hpp"
#include "tokload/api/token.hpp"

namespace tokload::python {

/// An array of signed integers of 4 or 8 bytes at `data`, which keeps `owner` alive. It has one
/// dimension or two. Imports NumPy on first use.
nb::object make_array(nb::capsule owner, void* data, std::size_t element_size,
                      std::initializer_list<std::size_t> shape);

/// The array takes over the memory of `owner`, in which `data` lies.
template <class Owner, class Element>
nb::object to_array(Owner owner, Element* data, std::initializer_list<std::size_t> shape) {
  static_assert(std::is_integral_v<Element> && (sizeof(Element) == 4 || sizeof(Element) == 8));
  auto held = std::make_unique<Owner>(std::move(owner));
  nb::capsule capsule(held.get(), [](void* it) noexcept { delete static_cast<Owner*>(it); });
  static_cast<void>(held.release());
  return make_array(std::move(capsule), data, sizeof(Element), shape);
}

template <class Element>
nb::object to_array(std::vector<Element> values) {
  Element* const data = values.data();
  const std::size_t size = values.size();
  return to_array(std::move(values), data, {size});
}

/// A copy, in memory of the array's own.
nb::object to_array(Span<const TokenId> ids);

}  // namespace tokload::python
