// Which file of a folder defines the tokenizer.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tokload/detail/load/discover/explain.hpp"
#include "tokload/detail/load/discover/folder.hpp"
#include "tokload/detail/load/gguf/metadata.hpp"

namespace tokload::TOKLOAD_DETAIL {

struct Candidate {
  File file;
  FileKind kind = FileKind::Other;
};

/// The content decides, and the name only where the content has no mark: for vocab.json and
/// vocab.txt, and for JSON whose reader should say what is wrong with it.
TOKLOAD_COLD inline FileKind classify(const File& file) {
  const FileKind seen = sniff(file.bytes), named = kind_by_name(file.name);
  if (is_tokenizer(seen) || is_mistake(seen)) return seen;
  if (named == FileKind::VocabTxt || named == FileKind::MergesTxt) return named;
  const bool json_name =
      named == FileKind::TokenizerJson || named == FileKind::Tekken || named == FileKind::VocabJson;
  return seen == FileKind::OtherJson && json_name ? named : seen;
}

/// A file that was asked for by name may be what it would not be taken for in a folder.
TOKLOAD_COLD inline FileKind kind_when_chosen(const Folder& folder, const File& file) {
  const FileKind kind = classify(file);
  if (kind == FileKind::OtherJson) {
    // Every vocabulary has the token "a".
    const bool has_ids = has_json_key(file.bytes, "\"a\"") && folder.has("merges.txt");
    return has_ids ? FileKind::VocabJson : FileKind::TokenizerJson;
  }
  const bool is_list = kind == FileKind::Other && has_unk_line(file.text().substr(0, 1 << 20));
  return is_list ? FileKind::VocabTxt : kind;
}

/// The most preferred kind that a file can turn out to be, by its first bytes and its name.
inline FileKind likely_kind(const Folder& folder, std::string_view name) {
  const Result<File> start = folder.peek(name);
  const FileKind seen = start ? sniff(start->bytes) : FileKind::Other;
  if (seen == FileKind::OtherJson && may_start_tokenizer(start->bytes)) {
    return FileKind::TokenizerJson;
  }
  return is_tokenizer(seen) ? seen : kind_by_name(name);
}

/// A projector, an adapter or a later shard can lie beside a model.
TOKLOAD_COLD inline bool lacks_tokenizer(const File& file) {
  const Result<gguf::Metadata> metadata = gguf::parse_metadata(file);
  return metadata && metadata->find("tokenizer.ggml.tokens") == nullptr &&
         metadata->find("tokenizer.huggingface.json") == nullptr;
}

/// The files of the most preferred format in a folder.
struct Choice {
  std::vector<Candidate> candidates;  ///< Not empty. Only the first keeps its bytes.
  std::vector<std::string> notes;
};

class FileChooser {
 public:
  explicit FileChooser(const Folder& folder) : folder_(folder) {}

  TOKLOAD_COLD Result<Choice> choose() && {
    // The usual case needs no listing, and no look at other files.
    constexpr std::string_view kUsual = "tokenizer.json";
    if (folder_.has(kUsual)) consider(kUsual);
    if (best_ != FileKind::TokenizerJson) {
      names_ = folder_.list();
      std::vector<std::pair<FileKind, std::string_view>> likely;
      for (const std::string& name : names_) {
        if (name == kUsual || starts_with(name, "._")) continue;  // macOS's shadow files.
        likely.emplace_back(likely_kind(folder_, name), name);
      }
      // The best come first, so that the rest need not be read.
      std::sort(likely.begin(), likely.end());
      for (const auto& [kind, name] : likely) {
        if (is_tokenizer(kind) && kind <= best_) consider(name);
      }
    }
    TOKLOAD_TRY(damage_);
    if (!choice_.candidates.empty()) return std::move(choice_);
    TOKLOAD_TRY(passed_over_);
    if (lone_vocabulary_) return Choice{{*lone_vocabulary_}, {}};
    return nothing_found();
  }

 private:
  /// Whether a file of this format is at least as preferred as the best so far.
  bool competes(FileKind kind) {
    if (!is_tokenizer(kind) || kind > best_) return false;
    if (kind < std::exchange(best_, kind)) {
      choice_.candidates.clear();
      damage_ = {};
    }
    return true;
  }

  TOKLOAD_COLD void pass_over(const Error& error, std::string note) {
    if (passed_over_) passed_over_ = error;
    choice_.notes.push_back(std::move(note));
  }

  TOKLOAD_COLD void consider(std::string_view name) {
    const FileKind named = kind_by_name(name);
    Result<File> file = folder_.open(name);
    const FileKind kind = file ? classify(*file) : FileKind::Other;
    if (kind == FileKind::LfsPointer) {
      if (is_tokenizer(named)) pass_over(file->blame(explain(kind, {})), lfs_note(name));
    } else if (kind == FileKind::VocabJson && !folder_.has("merges.txt")) {
      lone_vocabulary_ = {std::move(*file), kind};
    } else if (kind == FileKind::Gguf && best_ >= kind && lacks_tokenizer(*file)) {
      choice_.notes.push_back(
          concat({printable(name), " holds no tokenizer, and is passed over."}));
    } else if (is_tokenizer(kind)) {
      if (!competes(kind)) return;
      if (!choice_.candidates.empty()) static_cast<FileBytes&>(*file) = {};
      choice_.candidates.push_back({std::move(*file), kind});
    } else if (competes(named) && damage_) {
      damage_ = file ? file->blame(explain(kind, file->bytes)) : file.error();
    }
  }

  [[nodiscard]] TOKLOAD_COLD Error nothing_found() const {
    constexpr std::size_t kMostShown = 6;
    std::string held;
    for (std::size_t at = 0; at < std::min(names_.size(), kMostShown); ++at) {
      held += concat({at == 0 ? " among " : ", ", quote(names_[at])});
    }
    return folder_.blame(fail(
        ErrorCode::Io, {"no tokenizer", held, names_.size() > kMostShown ? " and more" : ""},
        {Remedy::OtherSource,
         "it needs tokenizer.json, tekken.json, a SentencePiece model, a rank file, "
         "vocab.json with merges.txt, vocab.txt, a GGUF, or the vocabulary of RWKV or llama2.c"}));
  }

  const Folder& folder_;
  std::vector<std::string> names_;
  Choice choice_;
  std::optional<Candidate> lone_vocabulary_;  // A vocab.json with no merges is the last resort.
  FileKind best_ = FileKind::Other;
  Status damage_;       // A damaged file of the best format, which is an error.
  Status passed_over_;  // The error if no other file serves.
};

inline Result<Choice> choose_file(const Folder& folder) { return FileChooser(folder).choose(); }

}  // namespace tokload::TOKLOAD_DETAIL
