// Which file of a folder defines the tokenizer.
#pragma once

#include <string>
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

/// A projector, an adapter or a later shard can lie beside a model.
TOKLOAD_COLD inline bool lacks_tokenizer(const File& file) {
  const Result<gguf::Metadata> metadata = gguf::parse_metadata(file);
  return metadata && metadata->find("tokenizer.ggml.tokens") == nullptr &&
         metadata->find("tokenizer.huggingface.json") == nullptr;
}

/// The files of the most preferred format in a folder.
struct Choice {
  std::vector<Candidate> candidates;  ///< Not empty.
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
      for (const std::string& name : names_) {
        if (name != kUsual && !starts_with(name, "._")) consider(name);  // macOS's shadow files.
      }
    }
    TOKLOAD_TRY(damage_);
    if (!choice_.candidates.empty()) return std::move(choice_);
    TOKLOAD_TRY(passed_over_);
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
      pass_over(file->blame(no_merges_txt()),
                "vocab.json is passed over, as there is no merges.txt.");
    } else if (kind == FileKind::Gguf && best_ >= kind && lacks_tokenizer(*file)) {
      choice_.notes.push_back(
          concat({printable(name), " holds no tokenizer, and is passed over."}));
    } else if (is_tokenizer(kind)) {
      if (competes(kind)) choice_.candidates.push_back({std::move(*file), kind});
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
    return folder_.blame(
        fail(ErrorCode::Io, {"no tokenizer", held, names_.size() > kMostShown ? " and more" : ""},
             {Remedy::OtherSource,
              "it needs tokenizer.json, tekken.json, a SentencePiece model, a rank file, "
              "vocab.json with merges.txt, vocab.txt or a GGUF"}));
  }

  const Folder& folder_;
  std::vector<std::string> names_;
  Choice choice_;
  FileKind best_ = FileKind::Other;
  Status damage_;       // A damaged file of the best format, which is an error.
  Status passed_over_;  // The error if no other file serves.
};

inline Result<Choice> choose_file(const Folder& folder) { return FileChooser(folder).choose(); }

}  // namespace tokload::TOKLOAD_DETAIL
