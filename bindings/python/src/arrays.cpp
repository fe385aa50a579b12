// This calls NumPy's C interface. nanobind's arrays reach NumPy through Python and the buffer
// protocol, which adds a quarter to a request when the CPU's caches are cold.
#include "arrays.hpp"

#include <numpy/arrayobject.h>

#include <algorithm>

namespace tokload::python {
namespace {

void import_numpy() {
  static bool is_imported = false;  // Guarded by the GIL.
  if (is_imported) return;
  nb::module_::import_("numpy");  // For a plain error if it is absent.
  if (_import_array() < 0) throw nb::python_error();
  is_imported = true;
}

}  // namespace

nb::object to_array(Span<const TokenId> ids) {
  import_numpy();
  const auto size = static_cast<npy_intp>(ids.size());
  nb::object array = checked(PyArray_SimpleNew(1, &size, NPY_INT32));
  std::copy(ids.begin(), ids.end(),
            static_cast<TokenId*>(PyArray_DATA(reinterpret_cast<PyArrayObject*>(array.ptr()))));
  return array;
}

nb::object make_array(nb::capsule owner, void* data, std::size_t element_size,
                      std::initializer_list<std::size_t> shape) {
  import_numpy();
  npy_intp sizes[2] = {};
  std::transform(shape.begin(), shape.end(), sizes,
                 [](std::size_t size) { return static_cast<npy_intp>(size); });
  nb::object array = checked(PyArray_SimpleNewFromData(
      static_cast<int>(shape.size()), sizes, element_size == 4 ? NPY_INT32 : NPY_INT64, data));
  if (PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array.ptr()), owner.release().ptr()) <
      0)
    throw nb::python_error();
  return array;
}

}  // namespace tokload::python
