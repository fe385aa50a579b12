// Tokenizer: loading, checking, pickling and the vocabulary.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <string>
#include <vector>

#include "insides.hpp"
#include "module.hpp"
#include "threads.hpp"
#include "tokload/api/mend.hpp"
#include "values.hpp"

namespace tokload::python {
namespace {

std::filesystem::path to_path(nb::handle source) {
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(source.ptr(), static_cast<void*>(&bytes)) == 0)
    nb::raise_python_error();
  return std::filesystem::u8path(view_of_text(nb::steal(bytes), "source"));
}

/// The (key, value) tuples of a mapping.
nb::tuple entries_of(nb::handle mapping, std::string_view what) {
  if (!nb::hasattr(mapping, "keys")) raise_wrong_type(what, "a dict", mapping);
  const nb::dict copy;
  if (PyDict_Update(copy.ptr(), mapping.ptr()) != 0) nb::raise_python_error();
  return items_of(copy.items(), what);
}

LoadOptions read_load_options(Arguments& arguments) {
  LoadOptions options;
  std::string_view pattern, normalizer;
  arguments.read("pattern", pattern);
  arguments.read("normalizer", normalizer);
  const nb::handle special_tokens = arguments.keyword("special_tokens");
  arguments.read("model_vocab_size", options.model_vocab_size);
  arguments.read("map_files", options.map_files);
  arguments.finish();

  options.pattern = pattern;
  options.normalizer = normalizer;
  if (!special_tokens.is_valid() || special_tokens.is_none()) return options;
  for (const nb::handle entry : entries_of(special_tokens, "special_tokens")) {
    std::string_view content;
    TokenId id = kNoToken;
    convert(entry[0], "a special token", content);
    if (!entry[1].is_none()) convert(entry[1], "a special token's id", id);
    options.special_tokens.push_back({std::string(content), id});
  }
  return options;
}

nb::object load_path(nb::handle, Arguments& arguments) {
  const std::filesystem::path source = to_path(arguments.required("source"));
  const LoadOptions options = read_load_options(arguments);
  return nb::cast(Loaded{without_gil([&] { return Tokenizer::try_load(source, options); })});
}

nb::object load_files(nb::handle, Arguments& arguments) {
  const nb::tuple entries = entries_of(arguments.required("files"), "source");
  const LoadOptions options = read_load_options(arguments);
  std::vector<MemoryFile> files;
  for (const nb::handle entry : entries) {
    MemoryFile& file = files.emplace_back();
    convert(entry[0], "a file's name", file.name);
    file.bytes = view_of_text(entry[1], "a file's content");
  }
  return nb::cast(Loaded{without_gil([&] { return Tokenizer::try_load_memory(files, options); })});
}

nb::object check_path(nb::handle, Arguments& arguments) {
  const std::filesystem::path source = to_path(arguments.required("source"));
  const LoadOptions options = read_load_options(arguments);
  const std::vector<Finding> findings = without_gil([&] { return check(source, options); });
  const nb::object record = from_package("_records", "Finding");
  const nb::object reword = from_package("_errors", "in_python_terms");
  return make_list(findings.size(), [&](std::size_t at) {
    const Finding& finding = findings[at];
    return record(finding.severity == Finding::Severity::Problem ? "problem" : "remark",
                  to_message(finding.id), to_message(finding.file), to_message(finding.what),
                  to_message(finding.consequence), reword(to_message(finding.remedy)));
  });
}

nb::object files_on_hub(nb::handle source) {
  const std::optional<HubFiles> files = hub_files(to_path(source));
  if (!files) return nb::none();
  return nb::make_tuple(files->id, files->revision, files->folder, files->patterns);
}

nb::object token_to_id(const Loaded& self, const nb::str& spelling) {
  const nb::object bytes =
      checked(PyUnicode_AsEncodedString(spelling.ptr(), "utf-8", "surrogateescape"));
  const TokenId id = self.tokenizer.find(view_of_text(bytes, "spelling"));
  return id == kNoToken ? nb::none() : shared_int(static_cast<std::size_t>(id));
}

/// Of kind Hole for any int that is no token's id.
Token token_at(const Loaded& self, nb::handle id) {
  const Py_ssize_t number = PyNumber_AsSsize_t(id.ptr(), nullptr);
  if (number == -1 && PyErr_Occurred() != nullptr) nb::raise_python_error();
  const bool is_within = static_cast<std::size_t>(number) < self.tokenizer.info().vocab_size;
  return is_within ? self.tokenizer.token(static_cast<TokenId>(number)) : Token();
}

nb::object id_to_token(const Loaded& self, nb::handle id) {
  const Token token = token_at(self, id);
  return token.kind == TokenKind::Hole ? nb::none() : to_str(token.spelling);
}

nb::object token_record(const Loaded& self, nb::handle id) {
  constexpr const char* kKindNames[] = {"hole",         "normal", "unknown", "control",
                                        "user_defined", "unused", "byte"};
  const Token token = token_at(self, id);
  return from_package("_records", "Token")(to_str(token.spelling), to_bytes(token.bytes),
                                           kKindNames[static_cast<int>(token.kind)], token.score);
}

nb::dict vocab(const Loaded& self) {
  nb::dict ids;
  for (std::size_t id = 0; id < self.tokenizer.info().vocab_size; ++id) {
    const Token token = self.tokenizer.token(static_cast<TokenId>(id));
    if (token.kind == TokenKind::Hole) continue;
    // Where two ids share a spelling, this agrees with token_to_id.
    if (const TokenId found = self.tokenizer.find(token.spelling); found != kNoToken)
      ids[to_str(token.spelling)] = shared_int(static_cast<std::size_t>(found));
  }
  return ids;
}

nb::object info_of(Loaded& self) {
  if (!self.info.is_valid()) self.info = describe(self.tokenizer.info());
  return self.info;
}

nb::object to_pickle(const Loaded& self) {
  return to_bytes(without_gil([&] { return Result<std::string>(compiled_file(self.tokenizer)); }));
}

void from_pickle(Loaded* self, const nb::bytes& state) {
  const MemoryFile file{"pickle", view_of_text(state, "state")};
  new (self) Loaded{
      without_gil([&] { return Tokenizer::try_load_memory(Span<const MemoryFile>(&file, 1)); })};
}

}  // namespace

nb::class_<Loaded> bind_tokenizer(nb::module_& module) {
  static PyMethodDef functions[] = {method<load_path>("load_path", nullptr),
                                    method<load_files>("load_files", nullptr),
                                    method<check_path>("check_path", nullptr),
                                    {}};
  if (PyModule_AddFunctions(module.ptr(), functions) != 0) nb::raise_python_error();
  module.def("files_on_hub", files_on_hub);

  return nb::class_<Loaded>(
             module, "Tokenizer", nb::is_final(), nb::is_weak_referenceable(),
             "Comes from Tokenizer.load. Immutable, and safe to share between threads.")
      .def_prop_ro("info", info_of, "What was loaded, and why it was read that way.")
      .def_prop_ro(
          "vocab_size", [](const Loaded& self) { return self.tokenizer.info().vocab_size; },
          "The highest id + 1.")
      .def("token_to_id", token_to_id, "The id with this spelling, or None.")
      .def("id_to_token", id_to_token, "The spelling of this id, or None.")
      .def("token", token_record, "The spelling, bytes, kind and score of an id.")
      .def("vocab", vocab, "A new dict from every spelling to its id.")
      .def("__repr__",
           [](const Loaded& self) {
             const Info& info = self.tokenizer.info();
             return nb::str("<tokload.Tokenizer: {}, {} ids, from {!r}>")
                 .format(name_of(info.model), info.vocab_size, to_str(info.files.at(0)));
           })
      .def("__getstate__", to_pickle)
      .def("__setstate__", from_pickle)
      .def("__copy__", [](nb::handle self) { return nb::borrow(self); })
      .def("__deepcopy__", [](nb::handle self, nb::handle) { return nb::borrow(self); });
}

}  // namespace tokload::python
