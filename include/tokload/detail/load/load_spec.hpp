// The way from a path, a model's name or files in memory, to a Spec.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/check_options.hpp"
#include "tokload/detail/load/compiled/reader.hpp"
#include "tokload/detail/load/discover/choose_file.hpp"
#include "tokload/detail/load/discover/locate.hpp"
#include "tokload/detail/load/discover/subfolders.hpp"
#include "tokload/detail/load/gguf/reader.hpp"
#include "tokload/detail/load/infer/json_folder.hpp"
#include "tokload/detail/load/infer/model_facts.hpp"
#include "tokload/detail/load/llama2c/reader.hpp"
#include "tokload/detail/load/no_vocabulary/reader.hpp"
#include "tokload/detail/load/rwkv/reader.hpp"
#include "tokload/detail/load/sentencepiece/reader.hpp"
#include "tokload/detail/load/tekken/reader.hpp"
#include "tokload/detail/load/tiktoken/reader.hpp"
#include "tokload/detail/load/vocab_merges/reader.hpp"
#include "tokload/detail/load/vocab_txt/reader.hpp"
#include "tokload/detail/spec/compare_vocabularies.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace loading {

using Reader = Status (*)(const Source&, Spec&);

/// By FileKind. Null for a format that is not built.
inline constexpr auto kReaders = [] {
  std::array<Reader, std::size(built::kNames)> readers = {
      read_json_folder, read_tekken,     read_sentencepiece, read_rank_file, read_vocab_json,
      read_vocab_txt,   read_rwkv_vocab, read_gguf,          read_llama2c,   read_compiled};
  for (std::size_t kind = 0; kind < readers.size(); ++kind) {
    if (!is_built(static_cast<FileKind>(kind))) readers[kind] = nullptr;
  }
  return readers;
}();

TOKLOAD_COLD inline Result<Spec> read_with(Reader reader, const Source& source) {
  const File& file = source.file;
  Spec spec;
  if (const Status status = reader(source, spec); !status) return file.blame(status.error());
  add_model_facts(spec, source);
  if (spec.vocab_size() == 0) return file.blame(fail(ErrorCode::Malformed, {"has no tokens"}));
  if (const Status kept = check_special_tokens(spec, source.options); !kept)
    return file.blame(kept.error());
  spec.files.insert(spec.files.begin(), file.path);
  return spec;
}

TOKLOAD_COLD inline Result<Spec> read(const Folder& folder, const Candidate& candidate,
                                      const LoadOptions& options) {
  const File& file = candidate.file;
  if (!is_built(candidate.kind)) return file.blame(is_left_out(candidate.kind, {"is a tokenizer"}));
  if (const Status fit = check_options(candidate, options); !fit) return file.blame(fit.error());
  Sidecars sidecars;
  // The others stand alone, and a GGUF is mostly weights.
  if (kReadsJson && candidate.kind < FileKind::Gguf) {
    if (const Status size = file.check_size(); !size) return file.blame(size.error());
    TOKLOAD_ASSIGN(sidecars, read_sidecars(folder, candidate.kind));
  }
  return read_with(kReaders[static_cast<std::size_t>(candidate.kind)],
                   {folder, file, sidecars, options});
}

/// For a folder that holds no tokenizer: its family may need none. Otherwise gives `absence`.
TOKLOAD_COLD inline Result<Spec> read_config_alone(const Folder& folder, const LoadOptions& options,
                                                   const Error& absence) {
  if (!kReadsJson) {
    const char* config = config_in(folder);
    if (config == nullptr) return absence;
    return folder.blame(is_left_out(FileKind::TokenizerJson, {"has no vocabulary, so only its ",
                                                              config, " could describe one"}));
  }
  const Result<Sidecars> sidecars = read_sidecars(folder);
  if (!sidecars) return absence;
  for (const FamilyMatch& match : families_named_by(*sidecars)) {
    if (!needs_no_vocabulary(*match.row)) break;
    TOKLOAD_ASSIGN(const File file, folder.open(match.origin));
    if (const Status fit = check_options({file, FileKind::OtherJson}, options); !fit)
      return file.blame(fit.error());
    return read_with(read_no_vocabulary, {folder, file, *sidecars, options});
  }
  return absence;
}

}  // namespace loading

TOKLOAD_COLD inline Result<Spec> load_file(const Folder& folder, std::string_view name,
                                           const LoadOptions& options,
                                           Folder::Pipes pipes = Folder::Pipes::Refuse) {
  TOKLOAD_ASSIGN(const File file, folder.open(name, pipes));
  const FileKind kind = kind_when_chosen(folder, file);
  if (kind == FileKind::MergesTxt && folder.has("vocab.json")) {
    TOKLOAD_ASSIGN(const File vocabulary, folder.open("vocab.json"));
    return loading::read(folder, {vocabulary, FileKind::VocabJson}, options);
  }
  if (kind == FileKind::MergesTxt) {
    return file.blame(fail(ErrorCode::MissingFact, {"has no vocab.json beside it"}));
  }
  if (!is_tokenizer(kind)) return file.blame(explain(kind, file.bytes));
  Result<Spec> spec = loading::read(folder, {file, kind}, options);
  if (spec || !is_listed({"tokenizer_config.json", "config.json"}, name)) return spec;
  return loading::read_config_alone(folder, options, spec.error());
}

TOKLOAD_COLD inline Result<Spec> load_folder(const Folder& folder, const LoadOptions& options) {
  const Result<Choice> chosen = choose_file(folder);
  if (!chosen && says_no_tokenizer(chosen.error()))
    return loading::read_config_alone(folder, options, chosen.error());
  TOKLOAD_TRY(chosen);
  const Choice& choice = *chosen;
  const Candidate& first = choice.candidates[0];
  Result<Spec> spec = loading::read(folder, first, options);
  if (!spec) return spec;
  for (const Candidate& rival : Span<const Candidate>(choice.candidates).from(1)) {
    if (std::count(spec->files.begin(), spec->files.end(), rival.file.path) != 0) continue;
    TOKLOAD_ASSIGN(const Spec other, load_file(folder, rival.file.name, options));
    if (compare_vocabularies(spec->vocabulary, other).likeness == Likeness::Identical) continue;
    return folder.blame(fail(ErrorCode::MissingFact,
                             {quote(first.file.name), " and ", quote(rival.file.name),
                              " are tokenizers with different tokens"},
                             {Remedy::OtherSource, "give the path of the one to load"}));
  }
  for (const std::string& note : choice.notes) spec->notes.push_back(note);
  return spec;
}

/// Loads a folder's own tokenizer, or else that of its subfolders.
TOKLOAD_COLD inline Result<Spec> load_tree(const Folder& folder, const LoadOptions& options) {
  Result<Spec> spec =
      load_here_or_below(folder, [&](const Folder& it) { return load_folder(it, options); });
  if (!kReadsJson || spec || !says_no_tokenizer(spec.error())) return spec;
  const Result<Sidecars> sidecars = read_sidecars(folder);
  // A damaged config may be all the tokenizer that its model has.
  if (!sidecars && folder.has("tokenizer_config.json")) return sidecars.error();
  // No file that a download could bring would help a class that is refused.
  for (const FamilyMatch& match :
       sidecars ? families_named_by(*sidecars) : std::vector<FamilyMatch>()) {
    if (const Status met = check_needs(*match.row, *sidecars); !met)
      return folder.blame(met.error());
  }
  return spec;
}

/// Loads a folder, or one file or pipe with the sidecars beside it, by its path or a model's name.
TOKLOAD_COLD inline Result<Spec> load_spec(const std::filesystem::path& source,
                                           const LoadOptions& options) {
  TOKLOAD_ASSIGN(const Location found, locate_source(source));
  const std::filesystem::path& path = found.path;
  Result<Spec> spec =
      is_folder(path) ? load_tree(Folder(path, options.map_files, found.aliases), options)
                      : load_file(Folder(path.parent_path(), options.map_files),
                                  path_to_utf8(path.filename()), options, Folder::Pipes::WaitFor);
  if (!spec && found.snapshot) return found.snapshot->advise(spec.error());
  return spec;
}

/// Loads several files as a folder, and a single one as a path to it would.
TOKLOAD_COLD inline Result<Spec> load_spec(Span<const MemoryFile> files,
                                           const LoadOptions& options) {
  if (options.map_files) return refuse_option("map_files", "the files are in memory");
  const Folder folder(files);
  return files.size() == 1 ? load_file(folder, files[0].name, options)
                           : load_tree(folder.below(common_folder(files)), options);
}

}  // namespace tokload::TOKLOAD_DETAIL
