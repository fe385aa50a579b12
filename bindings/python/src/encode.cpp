// The calls that give ids alone: lists, flat arrays and tensors. Also chunks.
#include <cstdint>
#include <memory>
#include <vector>

#include "arrays.hpp"
#include "inputs.hpp"
#include "module.hpp"
#include "threads.hpp"

namespace tokload::python {

void read_text_options(Arguments& arguments, EncodeOptions& options) {
  arguments.read("add_special", options.add_special);
  arguments.read("parse_special", options.parse_special);
  arguments.read("continues", options.continues);
  arguments.read("threads", options.threads);
  arguments.read("language", options.language);
  arguments.read("task", options.task);
  arguments.read("target", options.target);
  arguments.read("timestamps", options.timestamps);
  if (options.threads != 1) options.executor = kept_pool(options.threads);
}

namespace {

EncodeOptions read_encode_options(Arguments& arguments) {
  EncodeOptions options;
  read_text_options(arguments, options);
  arguments.read("max_tokens", options.max_tokens);
  arguments.finish();
  return options;
}

/// Gives what `work(input, bytes, options)` does, for a text or for segments.
template <class Work>
nb::object with_input(Arguments& arguments, const Work& work) {
  const nb::handle text = arguments.required("text");
  const EncodeOptions options = read_encode_options(arguments);
  if (is_text(text)) {
    const std::string_view view = view_of_text(text, "text");
    return work(view, view.size(), options);
  }
  InputReader reader;
  const std::vector<Segment> segments = reader.segments(text);
  return work(segments, reader.bytes(), options);
}

/// Gives `convert(ids)` for the text in the arguments. Those of a request stay on the stack, as
/// memory from the heap is slow to come by when the CPU's caches are cold.
template <class Convert>
nb::object encode_one(nb::handle self, Arguments& arguments, const Convert& convert) {
  const Tokenizer& tokenizer = tokenizer_of(self);
  return with_input(arguments, [&](Input input, std::size_t bytes, const EncodeOptions& options) {
    constexpr std::size_t kMostBytes = 8192, kRoomForFraming = 64;
    if (bytes <= kMostBytes) {
      // Only a normalizer that lengthens the text can overfill this.
      TokenId ids[kMostBytes + kRoomForFraming];
      const std::size_t count =
          without_gil(bytes, [&] { return tokenizer.encode_into(input, ids, options); });
      if (count <= std::size(ids)) return convert(Span<const TokenId>(&ids[0], count));
    }
    return convert(without_gil([&] { return tokenizer.try_encode(input, options); }));
  });
}

nb::object encode(nb::handle self, Arguments& arguments) {
  return encode_one(self, arguments, list_of_ids);
}

nb::object encode_array(nb::handle self, Arguments& arguments) {
  return encode_one(self, arguments, [](auto ids) { return to_array(std::move(ids)); });
}

nb::object count(nb::handle self, Arguments& arguments) {
  const Tokenizer& tokenizer = tokenizer_of(self);
  return with_input(arguments, [&](Input input, std::size_t bytes, const EncodeOptions& options) {
    return nb::cast(without_gil(bytes, [&] { return tokenizer.count(input, options); }));
  });
}

FlatBatch encode_texts(nb::handle self, Arguments& arguments) {
  const Tokenizer& tokenizer = tokenizer_of(self);
  const nb::handle given = arguments.required("texts");
  const EncodeOptions options = read_encode_options(arguments);
  InputReader reader;
  const std::vector<std::string_view> texts = reader.texts(given);
  return without_gil(reader.bytes(), [&] { return tokenizer.encode_batch_flat(texts, options); });
}

nb::object encode_batch(nb::handle self, Arguments& arguments) {
  const FlatBatch batch = encode_texts(self, arguments);
  const CollectorPause pause;
  return make_list(batch.size(), [&](std::size_t at) { return list_of_ids(batch[at]); });
}

nb::object encode_flat(nb::handle self, Arguments& arguments) {
  FlatBatch batch = encode_texts(self, arguments);
  return nb::make_tuple(to_array(std::move(batch.ids)), to_array(std::move(batch.ends)));
}

// transformers' names, and the member of Tensors for each.
constexpr std::string_view kTensorNames[] = {"input_ids", "attention_mask", "token_type_ids",
                                             "word_ids",  "offset_begins",  "offset_ends"};
constexpr TensorBuffer Tensors::* kTensorMembers[] = {
    &Tensors::ids,      &Tensors::attention_mask, &Tensors::type_ids,
    &Tensors::word_ids, &Tensors::offset_begins,  &Tensors::offset_ends};

/// A dict of the tensors that `names` lists.
template <class Element>
nb::object make_tensors(const Tokenizer& tokenizer, InputList inputs, std::size_t bytes,
                        const TensorOptions& options, nb::handle names) {
  std::unique_ptr<Element[]> memory[std::size(kTensorNames)];
  Tensors tensors;
  const auto want = [&](std::size_t tensor) {
    tensors.*kTensorMembers[tensor] = [&room = memory[tensor]](TensorShape shape) {
      room.reset(new Element[shape.size()]);  // make_unique would fill it with zeros first.
      return room.get();
    };
  };
  if (names.is_valid()) {
    for (const nb::handle name : items_of(names, "tensors"))
      want(choose(name, "each of the tensors", kTensorNames));
  } else {
    want(0);
    want(1);
  }
  const TensorShape shape =
      without_gil(bytes, [&] { return tokenizer.encode_tensors(inputs, tensors, options); });

  nb::dict arrays;
  for (std::size_t tensor = 0; tensor < std::size(memory); ++tensor) {
    Element* const data = memory[tensor].get();
    if (data == nullptr) continue;
    arrays[to_str(kTensorNames[tensor])] =
        to_array(std::move(memory[tensor]), data, {shape.rows, shape.columns});
  }
  return arrays;
}

nb::object encode_tensors(nb::handle self, Arguments& arguments) {
  const Tokenizer& tokenizer = tokenizer_of(self);
  const nb::handle given = arguments.required("inputs");
  TensorOptions options;
  bool pretokenized = false;
  read_text_options(arguments, options);
  arguments.read("pretokenized", pretokenized);
  // Absent, it is the model's length; None is no limit.
  if (const nb::handle length = arguments.keyword("max_length"); length.is_valid()) {
    options.max_length = kNoLimit;
    if (!length.is_none()) convert(length, "max_length", options.max_length);
    if (options.max_length == 0) raise(PyExc_ValueError, "max_length must be at least 1");
  }
  arguments.read("truncation", options.truncation);
  arguments.read("truncation_side", options.truncation_side);
  arguments.read("pad_to_max_length", options.pad_to_max_length);
  arguments.read("pad_to_multiple_of", options.pad_to_multiple_of);
  arguments.read("pad_id", options.pad_id);
  arguments.read("padding_side", options.padding_side);
  const nb::handle names = arguments.keyword("tensors"), type = arguments.keyword("dtype");
  arguments.finish();

  InputReader reader(pretokenized);
  const std::vector<TextPair> inputs = reader.pairs(given);
  options.offset_unit = reader.offset_unit();
  const bool is_int32 = type.is_valid() && choose(type, "dtype", {"int64", "int32"}) == 1;
  const auto make = is_int32 ? make_tensors<std::int32_t> : make_tensors<std::int64_t>;
  return make(tokenizer, inputs, reader.bytes(), options, names);
}

nb::object chunk(nb::handle self, Arguments& arguments) {
  const Tokenizer& tokenizer = tokenizer_of(self);
  const nb::handle text = arguments.required("text");
  ChunkOptions options;
  read_text_options(arguments, options);
  arguments.read("max_tokens", options.max_tokens);
  arguments.read("overlap", options.overlap);
  arguments.finish();

  const std::string_view view = view_of_text(text, "text");
  if (PyUnicode_Check(text.ptr())) options.offset_unit = OffsetUnit::CodePoints;
  const std::vector<Chunk> chunks =
      without_gil(view.size(), [&] { return tokenizer.chunk(view, options); });
  const nb::object record = from_package("_records", "Chunk");
  return make_list(chunks.size(), [&](std::size_t at) {
    const auto [begin, end, token_count] = chunks[at];
    return record(text[nb::slice(begin, end)], begin, end, token_count);
  });
}

}  // namespace

void bind_encode(nb::handle tokenizer_type) {
  static PyMethodDef methods[] = {
      method<encode>(
          "encode",
          "encode($self, /, text, **options)\n--\n\n"
          "The ids of a str, of bytes, or of a list of Segment, with the model's special "
          "tokens around them unless add_special is False."),
      method<encode_array>("encode_array",
                           "encode_array($self, /, text, **options)\n--\n\n"
                           "The same ids as a NumPy array of int32, which is faster."),
      method<count>("count",
                    "count($self, /, text, **options)\n--\n\n"
                    "How many ids encode gives."),
      method<encode_batch>("encode_batch",
                           "encode_batch($self, /, texts, **options)\n--\n\n"
                           "A list of ids for each text. threads=0 uses every core."),
      method<encode_flat>("encode_flat",
                          "encode_flat($self, /, texts, **options)\n--\n\n"
                          "Two NumPy arrays: the ids of all texts end to end, and where those of "
                          "each text end."),
      method<encode_tensors>(
          "encode_tensors",
          "encode_tensors($self, /, inputs, **options)\n--\n\n"
          "A model's inputs by name, as NumPy arrays with a row for each text or "
          "pair, cut to the model's length and padded to the longest."),
      method<chunk>("chunk",
                    "chunk($self, /, text, **options)\n--\n\n"
                    "Cuts a text at paragraphs, sentences or words into chunks of at most "
                    "max_tokens ids."),
  };
  add_methods(tokenizer_type, methods);
}

}  // namespace tokload::python
