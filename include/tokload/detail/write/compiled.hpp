// Writes a compiled file. Equal tokenizers give equal bytes, on any machine.
#pragma once

#include <string>
#include <vector>

#include "tokload/detail/build/pipeline.hpp"
#include "tokload/detail/load/compiled/layout.hpp"
#include "tokload/detail/load/discover/sniff.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace compiled {

/// Writes whatever it is given: the rules are the reader's to check.
class Writer {
 public:
  Writer() : file_(kCompiledMagic) {
    number(kVersion);
    number(TableStore::kLayout);
    file_.resize(kHeaderBytes);
  }

  static bool ok() { return true; }
  static bool require(bool holds, const char*) { return holds; }

  void byte(std::uint8_t value) { file_ += static_cast<char>(value); }
  void number(std::uint32_t value) { file_.append(reinterpret_cast<const char*>(&value), 4); }
  void bytes(std::string_view text) {
    number(to_u32(text.size()));
    file_ += text;
  }
  template <class Element>
  void array(const Table<Element>& table) {
    number(to_u32(table.size()));
    pad_to(kAlignment);
    const Table<char> raw = table.template as<char>();
    file_.append(raw.begin(), raw.end());
  }

  std::string finish() && {
    file_.append(kTailBytes, '\0');
    pad_to(kChecksumBlock);
    file_.append(kChecksumBytes, '\0');
    seal(file_);
    return std::move(file_);
  }

  /// Fills in the size and the checksum.
  static void seal(std::string& file) {
    store(&file[kSizeAt], std::uint64_t{file.size()});
    const std::size_t body = file.size() - kChecksumBytes;
    store(&file[body], checksum({file.data(), body}));
  }

 private:
  void pad_to(std::size_t multiple) { file_.append((0 - file_.size()) % multiple, '\0'); }

  std::string file_;
};

/// A list that was made from a rank file holds just what the order by ids implies. That order then
/// stands for it, which spares a quarter of the file.
inline void drop_implied_merges(Spec& spec) {
  auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  const spec::Vocabulary& vocabulary = spec.model_vocabulary();
  // Of other models, a GGUF is written differently for the two orders.
  if (bpe == nullptr || bpe->merges.empty() || spelling_of(spec) != Spelling::ByteLevel ||
      !check_split_work(vocabulary)) {
    return;
  }
  const Buffer<spec::Merge> implied = derive_merges(vocabulary, spec::Bpe::Order::Ids);
  if (bpe->order != spec::Bpe::Order::Merges || implied.size() != bpe->merges.size() ||
      std::memcmp(implied.data(), bpe->merges.data(), implied.size() * sizeof(spec::Merge)) != 0) {
    return;
  }
  bpe->order = spec::Bpe::Order::Ids;
  bpe->merges = {};
}

}  // namespace compiled

/// `tables` are those that were built from `spec`.
inline std::string write_compiled(Spec spec, std::vector<TableStore::Entry> tables) {
  using namespace compiled;
  Writer writer;
  compiled::Fields<Writer>(writer, kVersion).all(spec);

  tables.push_back({std::string(kIndexTable), spec.vocabulary.index.slots().as<char>()});
  writer.number(to_u32(tables.size()));
  for (const TableStore::Entry& table : tables) {
    writer.bytes(table.name);
    writer.array(table.bytes);
  }
  return std::move(writer).finish();
}

/// The same for a running tokenizer, whose list of merges is read back from its table. The file
/// gives the same ids, but its list may differ from the source's where that cannot matter.
TOKLOAD_COLD inline std::string write_compiled(const Pipeline& pipeline) {
  Spec spec = pipeline.spec();
  TableStore tables = pipeline.tables();
  auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  if (bpe != nullptr && bpe->order == spec::Bpe::Order::Merges) {
    const SurfaceVocabulary vocabulary(spec.model_vocabulary(), Surface::Spelled, tables);
    RankedMerges unused(*bpe, vocabulary.spelled());
    bpe->merges = MergeTable(unused, vocabulary).list();
  }
  return write_compiled(std::move(spec), tables.entries());
}

/// The same with tables of its own, which are smaller than those of a load.
TOKLOAD_COLD inline Result<std::string> write_compiled(Spec spec) {
  compiled::drop_implied_merges(spec);
  TOKLOAD_ASSIGN(const auto built, Pipeline::build(std::move(spec), TableStore::for_file()));
  return write_compiled(built->spec(), built->tables().entries());
}

}  // namespace tokload::TOKLOAD_DETAIL
