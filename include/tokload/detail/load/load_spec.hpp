// The way from a path, a model's name or files in memory, to a Spec.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tokload/detail/load/check_options.hpp"
#include "tokload/detail/load/compiled/reader.hpp"
#include "tokload/detail/load/discover/choose_file.hpp"
#include "tokload/detail/load/discover/locate.hpp"
#include "tokload/detail/load/discover/subfolders.hpp"
#include "tokload/detail/load/gguf/reader.hpp"
#include "tokload/detail/load/sentencepiece/reader.hpp"
#include "tokload/detail/load/tekken/reader.hpp"
#include "tokload/detail/load/tiktoken/reader.hpp"
#include "tokload/detail/load/tokenizer_json/reader.hpp"
#include "tokload/detail/load/vocab_merges/reader.hpp"
#include "tokload/detail/load/vocab_txt/reader.hpp"
#include "tokload/detail/spec/compare_vocabularies.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace loading {

/// Notes what the config asks for in vain, as tokenizer.json decides.
inline void note_overruled_config(Spec& spec, const Source& source) {
  const auto frames_with = [&spec](TokenId id, bool at_start) {
    for (const spec::Processor& stage : spec.processors) {
      const auto* framing = std::get_if<spec::Template>(&stage);
      if (framing == nullptr || framing->single.empty() || id == kNoToken) continue;
      if ((at_start ? framing->single.front() : framing->single.back()).id == id) return true;
    }
    return false;
  };
  for (const bool is_bos : {true, false}) {
    const Json& wish = source.config(is_bos ? "add_bos_token" : "add_eos_token");
    const bool adds = frames_with(is_bos ? spec.roles.bos : spec.roles.eos, is_bos);
    if (wish.bool_or(adds) == adds) continue;
    spec.notes.push_back(concat({"tokenizer_config.json sets ", wish.key(), " to ", wish.text(),
                                 ", but the post-processor of tokenizer.json decides."}));
  }
}

inline Status read_json_with_sidecars(const Source& source, Spec& spec) {
  TOKLOAD_ASSIGN(spec, read_tokenizer_json(source.file));
  TOKLOAD_TRY(source.complete(spec));
  note_overruled_config(spec, source);
  return {};
}

/// By FileKind.
inline constexpr Status (*kReaders[])(const Source&, Spec&) = {
    read_json_with_sidecars, read_tekken,    read_sentencepiece, read_rank_file,
    read_vocab_merges,       read_vocab_txt, read_gguf,          read_compiled};

TOKLOAD_COLD inline Result<Spec> read(const Folder& folder, const Candidate& candidate,
                                      const LoadOptions& options) {
  const File& file = candidate.file;
  if (const Status fit = check_options(candidate, options); !fit) return file.blame(fit.error());
  Sidecars sidecars;
  if (candidate.kind < FileKind::Gguf) {  // The others stand alone, and a GGUF is mostly weights.
    if (const Status size = file.check_size(); !size) return file.blame(size.error());
    TOKLOAD_ASSIGN(sidecars, read_sidecars(folder, candidate.kind));
  }
  Spec spec;
  const Status status =
      kReaders[static_cast<std::size_t>(candidate.kind)]({folder, file, sidecars, options}, spec);
  if (!status) return file.blame(status.error());
  if (spec.vocab_size() == 0) return file.blame(fail(ErrorCode::Malformed, {"has no tokens"}));
  if (const Status kept = check_special_tokens(spec, options); !kept)
    return file.blame(kept.error());
  spec.files.insert(spec.files.begin(), file.path);
  return spec;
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
  return loading::read(folder, {file, kind}, options);
}

TOKLOAD_COLD inline Result<Spec> load_folder(const Folder& folder, const LoadOptions& options) {
  TOKLOAD_ASSIGN(const Choice choice, choose_file(folder));
  const Candidate& first = choice.candidates[0];
  Result<Spec> spec = loading::read(folder, first, options);
  if (!spec) return spec;
  for (const Candidate& rival : Span<const Candidate>(choice.candidates).from(1)) {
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
  return load_here_or_below(folder, [&](const Folder& it) { return load_folder(it, options); });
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
