#include "arguments.hpp"

#include <limits>
#include <string>

#include "values.hpp"

namespace tokload::python {
namespace {

Py_ssize_t natural_number(nb::handle value, std::string_view name, Py_ssize_t most) {
  if (PyBool_Check(value.ptr()) || PyIndex_Check(value.ptr()) == 0)
    raise_wrong_type(name, "int", value);
  // With no exception named, a number that is too large becomes the largest that fits.
  const Py_ssize_t number = PyNumber_AsSsize_t(value.ptr(), nullptr);
  if (number == -1 && PyErr_Occurred() != nullptr) nb::raise_python_error();
  if (number < 0) raise(PyExc_ValueError, std::string(name) + " must not be negative");
  if (number > most) raise(PyExc_ValueError, std::string(name) + " is too large");
  return number;
}

}  // namespace

void convert(nb::handle value, std::string_view name, bool& target) {
  // Numbers pass, as NumPy's bool is one. "false" does not.
  if (!PyBool_Check(value.ptr()) && PyNumber_Check(value.ptr()) == 0)
    raise_wrong_type(name, "bool", value);
  const int truth = PyObject_IsTrue(value.ptr());
  if (truth < 0) nb::raise_python_error();
  target = truth != 0;
}

void convert(nb::handle value, std::string_view name, std::size_t& target) {
  target = static_cast<std::size_t>(natural_number(value, name, PY_SSIZE_T_MAX));
}

void convert(nb::handle value, std::string_view name, TokenId& target) {
  target = static_cast<TokenId>(natural_number(value, name, std::numeric_limits<TokenId>::max()));
}

void convert(nb::handle value, std::string_view name, std::string_view& target) {
  if (!PyUnicode_Check(value.ptr())) raise_wrong_type(name, "str", value);
  target = utf8_of(value);
}

void convert(nb::handle value, std::string_view name, std::optional<Side>& target) {
  target = static_cast<Side>(choose(value, name, kSideNames));
}

void convert(nb::handle value, std::string_view name, Truncation::Strategy& target) {
  target = static_cast<Truncation::Strategy>(choose(value, name, kStrategyNames));
}

std::size_t choose(nb::handle value, std::string_view name, Span<const std::string_view> choices) {
  std::string_view given;
  convert(value, name, given);
  for (std::size_t at = 0; at < choices.size(); ++at) {
    if (choices[at] == given) return at;
  }
  std::string message = std::string(name) + " must be one of ";
  for (const std::string_view choice : choices) message.append("'").append(choice).append("', ");
  raise(PyExc_ValueError, message.append("not '").append(given).append("'"));
}

nb::handle Arguments::find(std::string_view name) {
  names_.at(name_count_++) = name.data();
  const std::size_t count = std::min(size_of_tuple(keywords_), kMostParameters);
  for (std::size_t at = 0; at < count; ++at) {
    if (utf8_of(PyTuple_GET_ITEM(keywords_, at)) != name) continue;
    is_read_[at] = true;
    return values_[positional_count_ + at];
  }
  return {};
}

void Arguments::check_all_are_read() const {
  if (position_ != positional_count_)
    raise(PyExc_TypeError, "too many positional arguments; options are given as keywords");
  if (keywords_ == nullptr || is_read_.count() == size_of_tuple(keywords_)) return;
  std::size_t unread = 0;
  while (is_read_.test(unread)) ++unread;
  std::string message = "unexpected keyword argument '";
  message.append(utf8_of(PyTuple_GET_ITEM(keywords_, unread))).append("'; the options are");
  for (std::size_t at = 0; at < name_count_; ++at)
    message.append(at == 0 ? " " : ", ").append(names_[at]);
  raise(PyExc_TypeError, message);
}

void Arguments::raise_missing(std::string_view name) {
  raise(PyExc_TypeError, "missing required argument '" + std::string(name) + "'");
}

}  // namespace tokload::python
