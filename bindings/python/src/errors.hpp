// Raising Python's exceptions, and turning the library's into them.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

#include "tokload/api/error.hpp"

namespace tokload::python {

namespace nb = nanobind;

[[noreturn]] void raise(PyObject* type, const std::string& message);
/// A TypeError: "`what` must be `expected`, not int".
[[noreturn]] void raise_wrong_type(std::string_view what, std::string_view expected,
                                   nb::handle given);

/// Sets Python's error to the class in _errors.py that fits.
void set_error(const Error& error);

/// Owns a new reference from Python's C API, where null means that an exception is set.
inline nb::object checked(PyObject* object) {
  if (object == nullptr) nb::raise_python_error();
  return nb::steal(object);
}

}  // namespace tokload::python
