// Strings, numbers and lists, between Python and C++.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "errors.hpp"
#include "tokload/api/info.hpp"
#include "tokload/api/span.hpp"

namespace tokload::python {

// In the order of their enums.
inline constexpr std::string_view kSideNames[] = {"right", "left"};
inline constexpr std::string_view kStrategyNames[] = {"longest_first", "only_first", "only_second"};

/// An attribute of one of the package's Python modules, which is imported on first use.
nb::object from_package(const char* module, const char* name);

/// A view of a str, which lasts as long as that does. ASCII is read in place; of other text Python
/// keeps a UTF-8 copy. A lone surrogate raises UnicodeEncodeError.
inline std::string_view utf8_of(nb::handle text) {
  PyObject* const object = text.ptr();
  if (PyUnicode_IS_COMPACT_ASCII(object)) {
    return {static_cast<const char*>(PyUnicode_DATA(object)),
            static_cast<std::size_t>(PyUnicode_GET_LENGTH(object))};
  }
  Py_ssize_t size = 0;
  const char* const bytes = PyUnicode_AsUTF8AndSize(object, &size);
  if (bytes == nullptr) nb::raise_python_error();
  return {bytes, static_cast<std::size_t>(size)};
}

/// str or bytes. Neither can change, so both can be read without the GIL.
inline bool is_text(nb::handle value) {
  return PyUnicode_Check(value.ptr()) || PyBytes_Check(value.ptr());
}

inline std::string_view view_of_text(nb::handle text, std::string_view what) {
  PyObject* const object = text.ptr();
  if (PyUnicode_Check(object)) return utf8_of(text);
  if (!PyBytes_Check(object)) raise_wrong_type(what, "str or bytes", text);
  return {PyBytes_AS_STRING(object), static_cast<std::size_t>(PyBytes_GET_SIZE(object))};
}

/// A byte that is not UTF-8 becomes a lone surrogate, as in Python's file names.
inline nb::object to_str(std::string_view text) {
  return checked(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape"));
}

/// Such a byte becomes an escape, so that the result can be printed.
inline nb::object to_message(std::string_view text) {
  return checked(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace"));
}

inline nb::object to_bytes(std::string_view bytes) {
  return checked(PyBytes_FromStringAndSize(bytes.data(), static_cast<Py_ssize_t>(bytes.size())));
}

inline std::size_t size_of_tuple(nb::handle tuple) {
  return static_cast<std::size_t>(PyTuple_GET_SIZE(tuple.ptr()));
}

/// The items of an iterable, where no other thread can remove them. It refuses a text and a
/// mapping, whose characters or keys are never what the caller meant.
nb::tuple items_of(nb::handle iterable, std::string_view what);

/// Adds the ints of a list, an array or any other iterable to `ids`.
void append_ids(nb::handle iterable, std::vector<TokenId>& ids);
/// Raises if it is no int, or one that no tokenizer has.
TokenId to_id(nb::handle number);

/// The int of each number below limits::kTokens is made once, and shared from then on.
nb::object shared_int(std::size_t number);
nb::object list_of_ids(Span<const TokenId> ids);

/// The list of `make(0)` to `make(size - 1)`.
template <class Make>
nb::object make_list(std::size_t size, const Make& make) {
  nb::object list = checked(PyList_New(static_cast<Py_ssize_t>(size)));
  for (std::size_t at = 0; at < size; ++at)
    PyList_SET_ITEM(list.ptr(), static_cast<Py_ssize_t>(at), make(at).release().ptr());
  return list;
}

/// Holds off the garbage collector, which would go through a batch's lists again and again as
/// they are made.
class CollectorPause {
 public:
  CollectorPause() = default;
  CollectorPause(const CollectorPause&) = delete;
  CollectorPause& operator=(const CollectorPause&) = delete;
  ~CollectorPause() {
    if (was_enabled_) PyGC_Enable();
  }

 private:
  bool was_enabled_ = PyGC_Disable() != 0;
};

}  // namespace tokload::python
