// tokload._core. tokload/_core.pyi has its types.
#include "module.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "cli/run.hpp"
#include "threads.hpp"
#include "values.hpp"

namespace tokload::python {
namespace {

int run_command(const std::vector<nb::bytes>& words) {
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const nb::bytes& word : words) arguments.push_back(word.c_str());
  return cli::run_command(static_cast<int>(arguments.size()), arguments.data());
}

void translate_error(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    set_error(error);
  }
}

void bind(nb::module_& module) {
  // A tokenizer that is alive at exit is no fault to print about.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_error);
  prepare_for_fork();

  module.attr("__version__") = TOKLOAD_VERSION;
  module.def("run_command", run_command);
  const nb::class_<Loaded> tokenizer_type = bind_tokenizer(module);
  bind_encode(tokenizer_type);
  bind_encodings(module, tokenizer_type);
  bind_decode(module, tokenizer_type);
  bind_chat(module);
  for (const char* name : {"Tokenizer", "Encoding", "DecodeStream"})
    module.attr(name).attr("__module__") = "tokload";
}

}  // namespace

void add_methods(nb::handle type, Span<PyMethodDef> methods) {
  for (PyMethodDef& row : methods)
    type.attr(row.ml_name) =
        checked(PyDescr_NewMethod(reinterpret_cast<PyTypeObject*>(type.ptr()), &row));
}

}  // namespace tokload::python

NB_MODULE(_core, module) { tokload::python::bind(module); }
