#include "values.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

#include "tokload/api/limits.hpp"
#include "tokload/detail/support/bits.hpp"
#include "tokload/detail/support/memory.hpp"

namespace tokload::python {
namespace {

/// Guarded by the GIL. Its pages take no memory until they are used.
std::array<PyObject*, limits::kTokens> shared_ints;

/// Of a number below limits::kTokens.
TOKLOAD_ALWAYS_INLINE PyObject* borrow_int(std::size_t number) {
  PyObject*& shared = shared_ints[number];
  if (TOKLOAD_UNLIKELY(shared == nullptr))
    shared = checked(PyLong_FromSize_t(number)).release().ptr();
  return shared;
}

[[noreturn]] void raise_no_such_id(const std::string& id) {
  throw Error(ErrorCode::InvalidArgument, "the id " + id + " is out of range");
}

TokenId narrow_to_id(long long number) {
  const auto id = static_cast<TokenId>(number);
  if (id != number) raise_no_such_id(std::to_string(number));
  return id;
}

/// Adds `count` ids for the caller to fill in, and returns them.
Span<TokenId> extend(std::vector<TokenId>& ids, Py_ssize_t count) {
  const std::size_t start = ids.size(), added = static_cast<std::size_t>(count);
  // Only for a first row: reserve adds no spare room, so it would copy a batch anew for each.
  if (start == 0) {
    ids.reserve(added);
    detail::prefault(ids.data(), added * sizeof(TokenId));
  }
  ids.resize(start + added);
  return {ids.data() + start, added};
}

template <class Number>
void append_numbers(const Py_buffer& array, std::vector<TokenId>& ids) {
  const Span<TokenId> added = extend(ids, array.shape[0]);
  const char* const start = static_cast<const char*>(array.buf);
  if (std::is_same_v<Number, TokenId> && array.strides[0] == sizeof(Number) && !added.empty()) {
    std::memcpy(added.data(), start, added.size() * sizeof(Number));
    return;
  }
  TokenId* id = added.data();
  for (Py_ssize_t at = 0; at < array.shape[0]; ++at) {
    Number number = 0;
    std::memcpy(&number, start + at * array.strides[0], sizeof number);
    *id++ = narrow_to_id(number);
  }
}

/// Reads a row of int32 or int64 in place. Returns whether it was one.
bool append_array(nb::handle object, std::vector<TokenId>& ids) {
  struct View : Py_buffer {
    ~View() { PyBuffer_Release(this); }
  } array{};
  if (PyObject_GetBuffer(object.ptr(), &array, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return false;
  }
  const std::string_view format = array.format;
  if (array.ndim != 1 || array.strides == nullptr) return false;
  if (format != "i" && format != "l" && format != "q") return false;
  if (array.itemsize == sizeof(std::int32_t)) {
    append_numbers<std::int32_t>(array, ids);
  } else {
    append_numbers<std::int64_t>(array, ids);
  }
  return true;
}

}  // namespace

nb::object from_package(const char* module, const char* name) {
  return nb::module_::import_((std::string("tokload.") + module).c_str()).attr(name);
}

nb::tuple items_of(nb::handle iterable, std::string_view what) {
  const bool is_iterable =
      Py_TYPE(iterable.ptr())->tp_iter != nullptr || PySequence_Check(iterable.ptr()) != 0;
  const bool is_mapping = PyType_HasFeature(Py_TYPE(iterable.ptr()), Py_TPFLAGS_MAPPING) != 0;
  if (!is_iterable || is_text(iterable) || is_mapping) raise_wrong_type(what, "a list", iterable);
  return nb::borrow<nb::tuple>(checked(PySequence_Tuple(iterable.ptr())));
}

TokenId to_id(nb::handle number) {
  int overflow = 0;
  const long long value = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  if (value == -1 && PyErr_Occurred() != nullptr) nb::raise_python_error();
  if (overflow != 0) raise_no_such_id("of over 64 bits");
  return narrow_to_id(value);
}

void append_ids(nb::handle iterable, std::vector<TokenId>& ids) {
  PyObject* const object = iterable.ptr();
  if (PyList_CheckExact(object)) {
    // Reading an int runs no Python code, so the list stays as it is until another type comes.
    const std::size_t start = ids.size();
    extend(ids, PyList_GET_SIZE(object));
    PyObject* const* item = PySequence_Fast_ITEMS(object);
    std::size_t at = start;
    for (; at < ids.size() && PyLong_CheckExact(*item); ++at, ++item) ids[at] = to_id(*item);
    if (at == ids.size()) return;
    ids.resize(start);
  } else if (PyObject_CheckBuffer(object) != 0 && append_array(iterable, ids)) {
    return;
  }
  // A torch tensor would make a tensor of each of its items.
  const bool has_tolist = !PyTuple_Check(object) && nb::hasattr(iterable, "tolist");
  const nb::object items = has_tolist ? iterable.attr("tolist")() : nb::borrow(iterable);
  for (const nb::handle id : items_of(items, "ids")) ids.push_back(to_id(id));
}

nb::object shared_int(std::size_t number) {
  if (number >= shared_ints.size()) return checked(PyLong_FromSize_t(number));
  return nb::borrow(borrow_int(number));
}

nb::object list_of_ids(Span<const TokenId> ids) {
  // Counting a reference writes to its int, which is seldom in the CPU's cache. So a block's ints
  // are all fetched first, and the waits overlap.
  constexpr std::size_t kBlock = 512;
  nb::object list = checked(PyList_New(static_cast<Py_ssize_t>(ids.size())));
  PyObject** const items = PySequence_Fast_ITEMS(list.ptr());
  for (std::size_t start = 0; start < ids.size(); start += kBlock) {
    const std::size_t count = std::min(kBlock, ids.size() - start);
    PyObject* block[kBlock];
    for (std::size_t at = 0; at < count; ++at) {
      const auto id = static_cast<std::size_t>(ids[start + at]);
      // A caller's pad id can be any number.
      if (TOKLOAD_UNLIKELY(id >= shared_ints.size()))
        return make_list(ids.size(), [ids](std::size_t each) { return nb::cast(ids[each]); });
      block[at] = borrow_int(id);
      detail::prefetch(block[at]);
    }
    for (std::size_t at = 0; at < count; ++at) items[start + at] = Py_NewRef(block[at]);
  }
  return list;
}

}  // namespace tokload::python
