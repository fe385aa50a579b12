// Where to look when a folder holds no tokenizer itself: in diffusers' tokenizer/, in
// sentence-transformers' 0_Transformer/, or in the folder of a quantization.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/compiled/layout.hpp"
#include "tokload/detail/load/discover/choose_file.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Goes by the names of its files, since a subfolder may hold any number of other things.
TOKLOAD_COLD inline bool seems_to_hold_tokenizer(const Folder& folder) {
  for (const std::string& name : folder.list()) {
    if (starts_with(name, "._")) continue;
    const FileKind kind = kind_by_name(name);
    if (kind == FileKind::Gguf) {
      const Result<File> file = folder.open(name);
      if (!file || !lacks_tokenizer(*file)) return true;
    } else if (is_tokenizer(kind) || name == "tokenizer_config.json") {
      return true;
    }
  }
  return false;
}

/// Names such as "tokenizer/", in order. Hidden folders and deeper ones are not searched.
TOKLOAD_COLD inline std::vector<std::string> subfolders_with_tokenizers(const Folder& folder) {
  std::vector<std::string> names;
  for (const std::string& name : folder.subfolders()) {
    if (name[0] != '.' && seems_to_hold_tokenizer(folder.below(name))) names.push_back(name);
  }
  return names;
}

/// Asks the user to choose among `subfolders`, which hold `what`.
TOKLOAD_COLD inline Error ask_for_subfolder(const Folder& folder, std::string_view what,
                                            std::vector<std::string> subfolders) {
  for (std::string& name : subfolders) name = printable(name);
  return folder.blame(fail(ErrorCode::MissingFact,
                           {"has ", what, " in its subfolders:", as_list(subfolders)},
                           {Remedy::OtherSource, "give the path of one of them"}));
}

/// All that a compiled file would store of a Spec. Equal tokens are not enough to make two
/// subfolders alike: those of Stable Diffusion XL differ only in the token that pads.
class SpecImage {
 public:
  TOKLOAD_COLD explicit SpecImage(Spec& spec) {
    compiled::Fields<SpecImage>(*this, compiled::kVersion).all(spec);
  }
  bool operator!=(const SpecImage& other) const { return image_ != other.image_; }

 private:
  friend class compiled::Fields<SpecImage>;

  static bool ok() { return true; }
  static bool require(bool holds, const char*) { return holds; }
  void byte(std::uint8_t value) { image_ += static_cast<char>(value); }
  void number(std::size_t value) { image_ += concat({value, ","}); }
  void bytes(std::string_view text) {
    number(text.size());
    image_ += text;
  }
  template <class Element>
  void array(const Table<Element>& table) {
    const Table<char> raw = table.template as<char>();
    bytes({raw.data(), raw.size()});
  }

  std::string image_;
};

/// What `load` gives for `folder` or, if that holds no tokenizer, for all its subfolders that do.
template <class Load>
Result<Spec> load_here_or_below(const Folder& folder, const Load& load) {
  Result<Spec> spec = load(folder);
  if (spec || !says_no_tokenizer(spec.error())) return spec;
  const std::vector<std::string> names = subfolders_with_tokenizers(folder);
  if (names.empty()) return spec;
  spec = load(folder.below(names[0]));
  for (const std::string& name : Span<const std::string>(names).from(1)) {
    if (!spec) return ask_for_subfolder(folder, "several tokenizers", names);
    Result<Spec> other = load(folder.below(name));
    if (!other || SpecImage(*spec) != SpecImage(*other))
      return ask_for_subfolder(folder, "different tokenizers", names);
  }
  if (spec) {
    spec->notes.push_back(
        concat({"The folder holds no tokenizer itself, so this is the one in ", printable(names[0]),
                names.size() > 1 ? ", which its other subfolders hold too." : "."}));
  }
  return spec;
}

}  // namespace tokload::TOKLOAD_DETAIL
