#include "errors.hpp"

#include "values.hpp"

namespace tokload::python {

void raise(PyObject* type, const std::string& message) {
  PyErr_SetObject(type, to_message(message).ptr());
  nb::raise_python_error();
}

void raise_wrong_type(std::string_view what, std::string_view expected, nb::handle given) {
  raise(PyExc_TypeError, std::string(what) + " must be " + std::string(expected) + ", not " +
                             Py_TYPE(given.ptr())->tp_name);
}

void set_error(const Error& error) {
  try {
    const nb::object raised = from_package("_errors", "make_error")(
        static_cast<int>(error.code()), to_message(error.what()), to_message(error.file()),
        to_message(error.field()), to_message(error.reason()), to_message(error.advice()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  } catch (nb::python_error& other) {
    other.restore();
  }
}

}  // namespace tokload::python
