// The parts of the module, and what they share.
#pragma once

#include <initializer_list>
#include <utility>

#include "arguments.hpp"
#include "tokload/api/tokenizer.hpp"

namespace tokload::python {

/// What Python knows as a Tokenizer.
struct Loaded {
  Tokenizer tokenizer;
  nb::object info = {};  ///< Made when it is first asked for.
};

/// Of the `self` of a method, whose type Python has checked.
inline const Tokenizer& tokenizer_of(nb::handle self) {
  if (!nb::inst_ready(self)) raise(PyExc_TypeError, "a Tokenizer comes from Tokenizer.load");
  return nb::inst_ptr<Loaded>(self)->tokenizer;
}

/// Reads the options that every call that encodes takes.
void read_text_options(Arguments& arguments, EncodeOptions& options);

/// Python keeps pointers to the rows, so they must be static.
void add_methods(nb::handle type, Span<PyMethodDef> methods);

nb::class_<Loaded> bind_tokenizer(nb::module_& module);
void bind_encode(nb::handle tokenizer_type);
void bind_encodings(nb::module_& module, nb::handle tokenizer_type);
void bind_decode(nb::module_& module, nb::handle tokenizer_type);
void bind_chat(nb::module_& module);

nb::object describe(const Info& info);

}  // namespace tokload::python
