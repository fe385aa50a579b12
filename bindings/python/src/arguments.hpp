// Calls with many options. nanobind converts every option of a function, given or not, which takes
// longer than encoding a sentence. These calls look only at the keywords that were passed.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <string_view>

#include "errors.hpp"
#include "tokload/api/tensors.hpp"

namespace tokload::python {

// Each raises if `value` is of the wrong type or out of range. `name` is for the message.
void convert(nb::handle value, std::string_view name, bool& target);
void convert(nb::handle value, std::string_view name, std::size_t& target);
void convert(nb::handle value, std::string_view name, TokenId& target);
void convert(nb::handle value, std::string_view name, std::string_view& target);
void convert(nb::handle value, std::string_view name, std::optional<Side>& target);
void convert(nb::handle value, std::string_view name, Truncation::Strategy& target);

/// The place among `choices` of the str `value`.
std::size_t choose(nb::handle value, std::string_view name, Span<const std::string_view> choices);

/// The arguments of one call, as Python's vectorcall passes them. A function asks for each of its
/// parameters in order, and then calls `finish`.
class Arguments {
 public:
  Arguments(PyObject* const* values, Py_ssize_t positional_count, PyObject* keywords)
      : values_(values),
        positional_count_(static_cast<std::size_t>(positional_count)),
        keywords_(keywords) {}

  // A `name` is a string literal.

  /// The next one by position, or else the one of this name. Null if it is absent.
  nb::handle optional(std::string_view name) {
    return position_ < positional_count_ ? values_[position_++] : keyword(name);
  }
  nb::handle required(std::string_view name) {
    const nb::handle value = optional(name);
    if (!value.is_valid()) raise_missing(name);
    return value;
  }
  /// Null if it is absent.
  nb::handle keyword(std::string_view name) {
    return keywords_ == nullptr ? nb::handle() : find(name);
  }

  /// Leaves `target` as it is if the keyword is absent or None. None is no value for a bool, as it
  /// could be taken for False or for the default.
  template <class T>
  void read(std::string_view name, T& target) {
    const nb::handle value = keyword(name);
    if (value.is_valid() && (std::is_same_v<T, bool> || !value.is_none()))
      convert(value, name, target);
  }

  /// Raises if an argument was not asked for.
  void finish() const {
    if (keywords_ != nullptr || position_ != positional_count_) check_all_are_read();
  }

 private:
  static constexpr std::size_t kMostParameters = 32;

  nb::handle find(std::string_view name);
  void check_all_are_read() const;
  [[noreturn]] static void raise_missing(std::string_view name);

  PyObject* const* values_;  // Those by position, and then one for each keyword.
  std::size_t positional_count_, position_ = 0;
  PyObject* keywords_;  // A tuple of str, or null.
  std::bitset<kMostParameters> is_read_;
  // What `find` was asked for. Those from `name_count_` on are not initialized.
  std::array<const char*, kMostParameters> names_;
  std::size_t name_count_ = 0;
};

using Function = nb::object (*)(nb::handle self, Arguments& arguments);

template <Function kFunction>
PyObject* call(PyObject* self, PyObject* const* values, Py_ssize_t count, PyObject* keywords) {
  try {
    Arguments arguments(values, count, keywords);
    return kFunction(self, arguments).release().ptr();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const Error& error) {
    set_error(error);
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

/// A row for a table of methods or functions. `help` may start with a signature and "\n--\n\n".
template <Function kFunction>
PyMethodDef method(const char* name, const char* help) noexcept {
  // Python's tables hold functions of every shape as this one type.
  const auto any_function = reinterpret_cast<void (*)()>(&call<kFunction>);
  return {name, reinterpret_cast<PyCFunction>(any_function), METH_FASTCALL | METH_KEYWORDS, help};
}

}  // namespace tokload::python
