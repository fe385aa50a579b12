// Encoding, and the calls that give one.
#include <vector>

#include "inputs.hpp"
#include "module.hpp"
#include "threads.hpp"

namespace tokload::python {
namespace {

/// What Python knows as an Encoding. Its arrays become lists only when they are read.
struct Encoded {
  Tokenizer tokenizer;
  Encoding encoding;
};

/// Sharing the ints of a long text's positions would keep them all in memory.
nb::object to_position(std::size_t number) {
  constexpr std::size_t kMostShared = 1 << 16;
  return number <= kMostShared ? shared_int(number) : checked(PyLong_FromSize_t(number));
}

/// A negative number is None.
template <auto kMember>
nb::object numbers(const Encoded& self) {
  const auto& values = self.encoding.*kMember;
  return make_list(values.size(), [&](std::size_t at) {
    const std::int64_t value = +values[at];
    return value < 0 ? nb::none() : to_position(static_cast<std::size_t>(value));
  });
}

nb::object offsets(const Encoded& self) {
  const std::vector<Offset>& offsets = self.encoding.offsets;
  const CollectorPause pause;
  return make_list(offsets.size(), [&](std::size_t at) {
    nb::object pair = checked(
        PyTuple_Pack(2, to_position(offsets[at].begin).ptr(), to_position(offsets[at].end).ptr()));
    PyObject_GC_UnTrack(pair.ptr());  // Two ints can be part of no cycle.
    return pair;
  });
}

nb::object tokens(const Encoded& self) {
  const std::vector<TokenId>& ids = self.encoding.ids;
  return make_list(ids.size(),
                   [&](std::size_t at) { return to_str(self.tokenizer.token(ids[at]).spelling); });
}

nb::object to_list(const Tokenizer& tokenizer, std::vector<Encoding> encodings) {
  return make_list(encodings.size(), [&](std::size_t at) {
    return nb::cast(Encoded{tokenizer, std::move(encodings[at])});
  });
}

std::optional<Truncation> read_truncation(Arguments& arguments, const Info& info) {
  Truncation truncation{kNoLimit};
  std::optional<Side> side;
  arguments.read("max_length", truncation.max_length);
  arguments.read("stride", truncation.stride);
  arguments.read("truncation", truncation.strategy);
  arguments.read("truncation_side", side);
  truncation.side = side.value_or(info.truncation_side);
  return truncation.max_length == kNoLimit ? std::nullopt : std::optional(truncation);
}

std::optional<Padding> read_padding(Arguments& arguments, const Info& info) {
  Padding padding;
  std::optional<Side> side;
  TokenId type_id = 0;
  const nb::handle length = arguments.keyword("padding");
  arguments.read("pad_to_multiple_of", padding.multiple_of);
  arguments.read("pad_id", padding.id);
  arguments.read("pad_type_id", type_id);
  arguments.read("padding_side", side);
  padding.side = side.value_or(info.padding_side);
  padding.type_id = static_cast<std::uint32_t>(type_id);

  if (!length.is_valid() || length.is_none())
    return padding.multiple_of == 0 ? std::nullopt : std::optional(padding);
  if (length.is(Py_False)) return std::nullopt;
  if (length.is(Py_True)) return padding;
  convert(length, "padding", padding.length);
  return padding.length == 0 ? std::nullopt : std::optional(padding);
}

FullOptions read_full_options(Arguments& arguments, const Info& info, bool& pretokenized) {
  FullOptions options;
  read_text_options(arguments, options);
  arguments.read("pretokenized", pretokenized);
  options.truncation = read_truncation(arguments, info);
  arguments.read("keep_overflow", options.keep_overflow);
  options.padding = read_padding(arguments, info);
  arguments.finish();
  return options;
}

nb::object encode_full(nb::handle self, Arguments& arguments) {
  const Tokenizer& tokenizer = tokenizer_of(self);
  const nb::handle first = arguments.required("text"), second = arguments.optional("pair");
  bool pretokenized = false;
  FullOptions options = read_full_options(arguments, tokenizer.info(), pretokenized);
  InputReader reader(pretokenized);
  const TextPair input = reader.pair(first, second);
  options.offset_unit = reader.offset_unit();
  return nb::cast(Encoded{tokenizer, without_gil(reader.bytes(), [&] {
                            return tokenizer.encode_full(input, options);
                          })});
}

nb::object encode_full_batch(nb::handle self, Arguments& arguments) {
  const Tokenizer& tokenizer = tokenizer_of(self);
  const nb::handle given = arguments.required("inputs");
  bool pretokenized = false;
  FullOptions options = read_full_options(arguments, tokenizer.info(), pretokenized);
  InputReader reader(pretokenized);
  const std::vector<TextPair> inputs = reader.pairs(given);
  options.offset_unit = reader.offset_unit();
  const auto encode_all = [&] { return tokenizer.encode_full_batch(inputs, options); };
  return to_list(tokenizer, without_gil(reader.bytes(), encode_all));
}

}  // namespace

void bind_encodings(nb::module_& module, nb::handle tokenizer_type) {
  static PyMethodDef methods[] = {
      method<encode_full>("encode_full",
                          "encode_full($self, /, text, pair=None, **options)\n--\n\n"
                          "The Encoding of a text or a pair: ids with offsets and masks, cut and "
                          "padded as asked."),
      method<encode_full_batch>("encode_full_batch",
                                "encode_full_batch($self, /, inputs, **options)\n--\n\n"
                                "An Encoding for each text or pair."),
  };
  add_methods(tokenizer_type, methods);

  nb::class_<Encoded>(module, "Encoding", nb::is_final(),
                      "Ids, and a detail of each in every other list. Each read makes a new list.")
      .def("__len__", [](const Encoded& self) { return self.encoding.ids.size(); })
      .def_prop_ro("ids", [](const Encoded& self) { return list_of_ids(self.encoding.ids); })
      .def_prop_ro("tokens", tokens, "As the vocabulary spells them.")
      .def_prop_ro("offsets", offsets, "The slice of its text that each token came from.")
      .def_prop_ro("word_ids", numbers<&Encoding::word_ids>, "None for framing and padding.")
      .def_prop_ro("sequence_ids", numbers<&Encoding::sequence_ids>, "Which text of a pair.")
      .def_prop_ro("type_ids", numbers<&Encoding::type_ids>)
      .def_prop_ro("attention_mask", numbers<&Encoding::attention_mask>)
      .def_prop_ro("special_tokens_mask", numbers<&Encoding::special_tokens_mask>)
      .def_prop_ro(
          "overflowing",
          [](const Encoded& self) { return to_list(self.tokenizer, self.encoding.overflowing); },
          "With keep_overflow, the windows that truncation cut off.")
      .def("__copy__", [](nb::handle self) { return nb::borrow(self); })
      .def("__deepcopy__", [](nb::handle self, nb::handle) { return nb::borrow(self); })
      .def("__repr__", [](nb::handle self) { return from_package("_views", "as_text")(self); })
      .def("_repr_html_", [](const Encoded& self) {
        return from_package("_views", "as_html")(Loaded{self.tokenizer},
                                                 list_of_ids(self.encoding.ids));
      });
}

}  // namespace tokload::python
