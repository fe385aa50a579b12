// Ids to text: whole, in batches, and as a stream.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <vector>

#include "module.hpp"
#include "threads.hpp"
#include "tokload/api/decode_stream.hpp"
#include "tokload/detail/support/memory.hpp"
#include "values.hpp"

namespace tokload::python {
namespace {

DecodeOptions read_decode_options(Arguments& arguments) {
  DecodeOptions options;
  arguments.read("skip_special", options.skip_special);
  arguments.read("clean_up_spaces", options.clean_up_spaces);
  arguments.read("continues", options.continues);
  arguments.read("timestamps", options.timestamps);
  arguments.finish();
  return options;
}

// Decoding an id is about as much work as encoding a byte, so ids count as bytes for the GIL.

nb::object decode(nb::handle self, Arguments& arguments) {
  const Tokenizer& tokenizer = tokenizer_of(self);
  const nb::handle given = arguments.required("ids");
  const DecodeOptions options = read_decode_options(arguments);
  std::vector<TokenId> ids;
  append_ids(given, ids);
  return to_str(without_gil(ids.size(), [&] { return tokenizer.try_decode(ids, options); }));
}

/// Writes straight into the bytes object. Room that is never written to costs next to nothing.
nb::object decode_bytes(nb::handle self, Arguments& arguments) {
  const Tokenizer& tokenizer = tokenizer_of(self);
  const nb::handle given = arguments.required("ids");
  DecodeOptions options = read_decode_options(arguments);
  options.raw_bytes = true;
  std::vector<TokenId> ids;
  append_ids(given, ids);

  constexpr std::size_t kAmpleBytesPerId = 8, kLikelyBytesPerId = 3, kSlack = 32;
  for (std::size_t room = ids.size() * kAmpleBytesPerId + kSlack;;) {
    nb::object bytes = checked(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(room)));
    const Span<char> text(PyBytes_AS_STRING(bytes.ptr()), room);
    room = without_gil(ids.size(), [&] {
      detail::prefault(text.data(), ids.size() * kLikelyBytesPerId);
      return tokenizer.decode_into(ids, text, options);
    });
    if (room > text.size()) continue;
    PyObject* fitted = bytes.release().ptr();
    _PyBytes_Resize(&fitted, static_cast<Py_ssize_t>(room));  // Leaves null if it fails.
    return checked(fitted);
  }
}

nb::object decode_batch(nb::handle self, Arguments& arguments) {
  const Tokenizer& tokenizer = tokenizer_of(self);
  const nb::handle given = arguments.required("batch");
  const DecodeOptions options = read_decode_options(arguments);
  FlatBatch batch;
  for (const nb::handle row : items_of(given, "batch")) {
    append_ids(row, batch.ids);
    batch.ends.push_back(batch.ids.size());
  }
  std::vector<std::string> texts(batch.size());
  {
    const GilRelease release(batch.ids.size());
    for (std::size_t at = 0; at < texts.size(); ++at)
      texts[at] = tokenizer.decode(batch[at], options);
  }
  return make_list(texts.size(), [&](std::size_t at) { return to_str(texts[at]); });
}

// A stream's calls keep the GIL, so threads that share one cannot damage it.
void bind_stream(nb::module_& module) {
  using namespace nb::literals;
  const auto copy = [](const DecodeStream& self) { return self; };
  nb::class_<DecodeStream>(module, "DecodeStream", nb::is_final(),
                           "Decodes an id at a time, giving whole characters only.")
      .def(
          "__init__",
          [](DecodeStream* self, const Loaded& loaded, std::vector<std::string> stop_strings,
             bool skip_special, bool clean_up_spaces, bool timestamps) {
            new (self) DecodeStream(loaded.tokenizer, {skip_special, std::move(stop_strings),
                                                       timestamps, clean_up_spaces});
          },
          "tokenizer"_a, nb::kw_only(), "stop_strings"_a = nb::tuple(), "skip_special"_a = false,
          "clean_up_spaces"_a = false, "timestamps"_a = false)
      .def(
          "prime",
          [](DecodeStream& self, nb::handle prompt) {
            std::vector<TokenId> ids;
            append_ids(prompt, ids);
            self.prime(ids).value();
          },
          "Starts again after the ids of a prompt, whose text is not given out.")
      .def(
          "push",
          [](DecodeStream& self, nb::handle id) { return to_str(self.push(to_id(id)).value()); },
          "The text that this id completes, which may be empty.")
      .def(
          "flush", [](DecodeStream& self) { return to_str(self.flush().value()); },
          "Ends the text, and gives whatever was held back.")
      .def_prop_ro("stopped_by", &DecodeStream::stopped_by,
                   "The index of the stop string that ended the stream, or None.")
      .def("__copy__", copy)
      .def("__deepcopy__", [copy](const DecodeStream& self, nb::handle) { return copy(self); });
}

}  // namespace

void bind_decode(nb::module_& module, nb::handle tokenizer_type) {
  static PyMethodDef methods[] = {
      method<decode>("decode",
                     "decode($self, /, ids, **options)\n--\n\n"
                     "The text of a list or an array of ids, with its special tokens unless "
                     "skip_special is True."),
      method<decode_bytes>("decode_bytes",
                           "decode_bytes($self, /, ids, **options)\n--\n\n"
                           "As decode, but keeps bytes that are not UTF-8."),
      method<decode_batch>("decode_batch",
                           "decode_batch($self, /, batch, **options)\n--\n\n"
                           "The text of each row of ids."),
  };
  add_methods(tokenizer_type, methods);
  bind_stream(module);
}

}  // namespace tokload::python
