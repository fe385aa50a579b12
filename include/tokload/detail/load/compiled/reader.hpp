// Reads a compiled file. Its arrays stay where they are, so the work is to check them: first the
// checksum, against damage, and then every rule of a Spec, against a file that was made to deceive.
#pragma once

#include "tokload/detail/load/common/source.hpp"
#include "tokload/detail/load/compiled/layout.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace compiled {

class Reader {
 public:
  /// `file` has passed `check_frame`.
  explicit Reader(const FileBytes& file)
      : file_(file), end_(file.bytes.size() - kTailBytes - kChecksumBytes) {}

  [[nodiscard]] bool ok() const { return fault_ == nullptr; }
  [[nodiscard]] const char* fault() const { return fault_; }
  bool require(bool holds, const char* fault) {
    if (!holds && ok()) fault_ = fault;
    return holds;
  }

  void byte(std::uint8_t& value) {
    const std::string_view taken = take(1);
    value = taken.empty() ? std::uint8_t{0} : byte_of(taken[0]);
  }
  TOKLOAD_NOINLINE void number(std::uint32_t& value) {
    const std::string_view taken = take(4);
    value = taken.empty() ? 0 : load<std::uint32_t>(taken.data());
  }
  void bytes(std::string& text) {
    std::uint32_t size = 0;
    number(size);
    text = take(size);
  }
  template <class Element>
  void array(Table<Element>& table) {
    table = take_array(sizeof(Element)).as<Element>();
  }

 private:
  std::string_view take(std::uint64_t size) {
    if (!ok() || !require(size <= end_ - at_, "a field runs past the end")) return "";
    const auto count = static_cast<std::size_t>(size);
    return {file_.bytes.data() + std::exchange(at_, at_ + count), count};
  }

  TOKLOAD_NOINLINE Table<char> take_array(std::size_t element_size) {
    std::uint32_t count = 0;
    number(count);
    take((0 - at_) % kAlignment);
    const std::string_view taken = take(std::uint64_t{count} * element_size);
    return ok() ? Table<char>(taken.data(), taken.size(), file_.owner) : Table<char>();
  }

  const FileBytes& file_;
  std::size_t at_ = kHeaderBytes, end_;
  const char* fault_ = nullptr;
};

/// The version, the size and the checksum.
TOKLOAD_COLD inline Status check_frame(std::string_view file) {
  const auto damaged = [](std::string_view how) {
    return fail(ErrorCode::Malformed, {how},
                {Remedy::FetchAgain, "copy it or convert its source again"});
  };
  if (file.size() < kHeaderBytes) return damaged("is cut off within its header");
  const auto version = load<std::uint32_t>(&file[kVersionAt]);
  if (version == 0 || version > kVersion) {
    return fail(
        ErrorCode::Unsupported,
        {"is a compiled file of version ", version, ", and this release reads 1 to ", kVersion},
        {Remedy::Update, "update tokload, or convert the source again"});
  }
  if (const auto size = load<std::uint64_t>(&file[kSizeAt]); size != file.size()) {
    return damaged(concat({size > file.size() ? "is cut off" : "is damaged", ": it has ",
                           file.size(), " bytes, and its header says ", size}));
  }
  const std::string_view body = file.substr(0, file.size() - kChecksumBytes);
  if (body.size() < kHeaderBytes + kTailBytes || body.size() % kChecksumBlock != 0 ||
      checksum(body) != load<std::uint64_t>(&file[body.size()])) {
    return damaged("is damaged: its checksum is wrong");
  }
  return {};
}

/// Scans the large arrays, and gives what is wrong or null.
inline const char* check_arrays(const spec::Vocabulary& vocabulary,
                                const Table<spec::Merge>& merges) {
  const Table<char>& bytes = vocabulary.spellings().bytes;
  const Table<std::uint32_t>& offsets = vocabulary.spellings().offsets;
  const std::uint32_t count = to_u32(vocabulary.kinds.size());
  if (count > limits::kTokens || merges.size() > limits::kTokens) return "it is past a limit";
  if (offsets.size() != count + 1 || offsets[0] != 0 || offsets[count] != bytes.size()) {
    return "the offsets do not fit the spellings";
  }
  // A step back wraps around to a length past the limit.
  const auto fits = [kinds = vocabulary.kinds.data(), at = offsets.data(),
                     end = to_u32(bytes.size())](std::size_t id) {
    const std::uint32_t size = at[id + 1] - at[id];
    return (size <= limits::kTokenBytes) & (at[id] <= end) & (kinds[id] <= TokenKind::Byte) &
           ((kinds[id] != TokenKind::Hole) | (size == 0));
  };
  if (!holds_below(count, fits)) return "a token's length or kind is wrong";
  if (!simdjson::validate_utf8(bytes.data(), bytes.size()) ||
      !all_start_characters(vocabulary.spellings())) {
    return "a token is not UTF-8";
  }
  const auto finite = [](std::uint64_t bits) { return (to_u32(bits >> 52) & 0x7FF) != 0x7FF; };
  const auto* scores = reinterpret_cast<const char*>(vocabulary.scores.data());
  if (!holds_below(vocabulary.scores.size(),
                   [=](std::size_t id) { return finite(load<std::uint64_t>(scores + 8 * id)); })) {
    return "a score is not finite";
  }
  const auto known = [count](std::uint32_t id) { return id < count; };
  return holds_for_all(merges.as<std::uint32_t>(), known) ? nullptr : "a merge has an unknown id";
}

/// The rules that tie one field to another. `Fields` has checked those of each alone.
inline void check_model(Reader& reader, const spec::Vocabulary& vocabulary,
                        const spec::Model& model) {
  const auto* bpe = std::get_if<spec::Bpe>(&model);
  const char* fault = check_arrays(vocabulary, bpe ? bpe->merges : Table<spec::Merge>());
  reader.require(fault == nullptr, fault);

  const std::size_t count = vocabulary.kinds.size();
  const bool scored = bpe != nullptr ? bpe->order == spec::Bpe::Order::Scores
                                     : std::holds_alternative<spec::Unigram>(model);
  reader.require(vocabulary.scores.size() == count || (vocabulary.scores.empty() && !scored),
                 "the scores do not match the tokens");
  const TokenId unk = std::visit([](const auto& any) { return any.unk; }, model);
  reader.require(unk == kNoToken || to_u32(unk) < count, "unk is not in the vocabulary");
}

inline void check_renumbering(Reader& reader, const Spec& spec) {
  const char* fault = check_arrays(spec.vocabulary, Table<spec::Merge>());
  reader.require(fault == nullptr, fault);
  const std::size_t count = spec.vocabulary.size();
  const Table<TokenId>& ids = spec.renumbering->ids;
  reader.require(
      spec.vocabulary.scores.empty() && ids.size() == spec.renumbering->pieces.size() &&
          std::visit([](const auto& any) { return any.unk; }, spec.model) != kNoToken &&
          std::all_of(ids.begin(), ids.end(), [count](TokenId id) { return to_u32(id) < count; }),
      "the pieces' ids do not fit");
}

/// An id past the vocabulary would send an engine past the end of its embeddings.
inline void check_languages(Reader& reader, const spec::Languages& all, std::size_t count) {
  const auto check = [&](TokenId id) {
    reader.require(id == kNoToken || to_u32(id) < count, "a language's id is out of range");
  };
  for (const TokenId id : {all.source.start, all.source.language, all.target.start,
                           all.target.language, all.task, all.untimed, all.end})
    check(id);
  for (const NamedToken& language : all.languages) check(language.id);
  for (const NamedToken& task : all.tasks) check(task.id);
}

TOKLOAD_COLD inline void check_tokens(Reader& reader, const Spec& spec) {
  reader.require(spec.model_vocab_size <= limits::kTokens, "the model's size is past the limit");
  for (const TokenId id : spec.stop_ids) reader.require(id != kNoToken, "a stop id is missing");

  StringsBuilder contents;
  for (const AddedToken& token : spec.added_tokens) {
    reader.require(token.id != kNoToken && !token.content.empty() &&
                       token.content.size() <= limits::kTokenBytes,
                   "an added token has no id or a wrong length");
    contents.push_back(token.content);
  }
  const StringIndex index(std::move(contents).finish());
  for (std::size_t at = 0; at < spec.added_tokens.size(); ++at) {
    reader.require(to_u32(index.find_padded(index.strings()[at])) == at, "an added token repeats");
  }
}

inline void add_index(spec::Vocabulary& vocabulary, const Table<std::uint32_t>& slots = {}) {
  const Strings spellings = vocabulary.spellings();
  vocabulary = StringIndex::valid(slots, vocabulary.size())
                   ? spec::Vocabulary{{spellings, slots}, vocabulary.kinds, vocabulary.scores}
                   : spec::index_vocabulary(spellings, vocabulary.kinds, vocabulary.scores);
}

/// Checks all that was read, and then indexes the vocabularies that have no stored index.
TOKLOAD_COLD inline void check_spec(Reader& reader, Spec& spec) {
  if (reader.ok()) check_model(reader, spec.model_vocabulary(), spec.model);
  if (reader.ok() && spec.renumbering) check_renumbering(reader, spec);
  if (reader.ok()) check_tokens(reader, spec);
  if (reader.ok() && spec.languages) check_languages(reader, *spec.languages, spec.vocab_size());
  if (reader.ok() && spec.renumbering) add_index(spec.renumbering->pieces);
  if (!reader.ok() || spec.target == nullptr) return;
  Spec target = *spec.target;
  check_spec(reader, target);
  if (reader.ok()) add_index(target.vocabulary);
  spec.target = std::make_shared<const Spec>(std::move(target));
}

/// Gives the slots of the vocabulary's index, and puts the other tables into `spec`.
TOKLOAD_COLD inline Table<std::uint32_t> read_tables(Reader& reader, Spec& spec) {
  Table<std::uint32_t> slots;
  std::uint32_t count = 0;
  reader.number(count);
  reader.require(count <= kMostTables, "there are too many tables");
  for (; count > 0 && reader.ok(); --count) {
    TableStore::Entry table;
    reader.bytes(table.name);
    reader.array(table.bytes);
    if (table.name == kIndexTable) {
      slots = table.bytes.as<std::uint32_t>();
    } else {
      spec.tables.push_back(std::move(table));
    }
  }
  return slots;
}

/// Bytes that are aligned and outlive the tokenizer.
inline Result<FileBytes> lasting_bytes(const FileBytes& file, bool borrow) {
  if (file.owner != nullptr) return file;
  if (!borrow) return file.with_padding();
  if (reinterpret_cast<std::uintptr_t>(file.bytes.data()) % 8 == 0) return file;
  return fail(ErrorCode::InvalidArgument, {"borrow_bytes needs bytes that are aligned to 8"});
}

}  // namespace compiled

/// Tables of another layout are left unread, and so are built again.
TOKLOAD_COLD inline Status read_compiled(const Source& source, Spec& spec) {
  using namespace compiled;
  TOKLOAD_TRY(source.file.check_size());
  TOKLOAD_ASSIGN(const FileBytes file, lasting_bytes(source.file, source.options.borrow_bytes));
  TOKLOAD_TRY(check_frame(file.bytes));

  Reader reader(file);
  compiled::Fields<Reader>(reader, load<std::uint32_t>(&file.bytes[kVersionAt])).all(spec);
  check_spec(reader, spec);
  const bool has_tables = load<std::uint32_t>(&file.bytes[kLayoutAt]) == TableStore::kLayout;
  const Table<std::uint32_t> slots =
      has_tables ? read_tables(reader, spec) : Table<std::uint32_t>();
  if (!reader.ok())
    return fail(ErrorCode::Malformed, {"is no valid compiled file: ", reader.fault()});

  add_index(spec.vocabulary, slots);
  spec.format = Format::Compiled;
  if (!has_tables) {
    spec.notes.push_back(
        "The tables are another release's and were built again; convert again to load faster.");
  }
  if (!source.options.special_tokens.empty()) spec.tables.clear();  // It is another Spec now.
  return apply_options(spec, source.options);
}

}  // namespace tokload::TOKLOAD_DETAIL
