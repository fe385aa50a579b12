// The files beside a tokenizer. They name its family, and add tokens, roles, settings, stop ids,
// chat templates and the model's sizes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/info.hpp"
#include "tokload/detail/load/common/json_file.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// All that `read_sidecars` opens, but for the folder of further templates.
inline constexpr std::string_view kSidecarNames[] = {
    "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json",
    "config.json",           "generation_config.json",  "chat_template.jinja",
    "chat_template.json",    "processor_config.json",   "sentence_bert_config.json"};

/// An id or a size, as the programs that write sidecars spell it: 2, 2.0 or "2".
inline std::optional<std::int64_t> whole_number(const Json& value) {
  std::optional<JsonNumber> number = JsonNumber::parse(value.text());
  if (!number) return std::nullopt;
  if (number->significand == 0) return 0;
  for (; number->exponent < 0 && number->significand % 10 == 0; ++number->exponent) {
    number->significand /= 10;
  }
  for (; number->exponent > 0 && number->significand <= INT64_MAX / 10; --number->exponent) {
    number->significand *= 10;
  }
  number->whole = true;
  return number->integer();
}

/// A sidecar that is not there is an empty document, in which every field is absent.
struct Sidecars {
  JsonDocument tokenizer_config, special_tokens_map, added_tokens;
  JsonDocument config, generation_config, processor_config, sentence_config;
  std::vector<ChatTemplateSource> chat_templates;
  std::vector<std::string> files, notes;

  /// A field of config.json, or of the language model within a multimodal one.
  [[nodiscard]] const Json& model_field(std::string_view name) const {
    for (const char* part : {"text_config", "llm_config", "language_config"}) {
      if (config[part][name]) return config[part][name];
    }
    return config[name];
  }

  /// tokenizer_class without its "Tokenizer" or "TokenizerFast"; empty if there is none.
  [[nodiscard]] std::string_view tokenizer_class() const {
    std::string_view name = tokenizer_config["tokenizer_class"].string();
    if (name.empty()) name = config["tokenizer_class"].string();
    return name.substr(0, name.find("Tokenizer", 1));  // "TokenizersBackend" stays whole.
  }

  /// Whether the model, or the part of it that reads text, has one of these types.
  [[nodiscard]] bool has_model_type(Words types) const {
    return types.has(config["model_type"].string()) ||
           types.has(model_field("model_type").string());
  }
};

/// A damaged sidecar is an error if it could decide an id, and is otherwise passed over with a
/// note.
class SidecarReader {
 public:
  /// `kind` is that of the file that they lie beside.
  SidecarReader(const Folder& folder, FileKind kind) : folder_(folder), kind_(kind) {}

  Result<Sidecars> read() && {
    Sidecars& all = sidecars_;
    TOKLOAD_TRY(read_json("tokenizer_config.json", all.tokenizer_config));
    if (!all.tokenizer_config["added_tokens_decoder"]) {  // It supersedes these two.
      TOKLOAD_TRY(read_json("special_tokens_map.json", all.special_tokens_map));
      TOKLOAD_TRY(read_json("added_tokens.json", all.added_tokens));
    }
    if (const Status read = read_json("config.json", all.config); !read) {
      if (config_could_decide_ids()) return read.error();
      pass_over("config.json is passed over", read.error());
    }
    if (const Status read = read_json("generation_config.json", all.generation_config); !read) {
      pass_over("generation_config.json is passed over, with any stop ids in it", read.error());
    }
    if (const Status read = read_json("sentence_bert_config.json", all.sentence_config); !read) {
      pass_over("sentence_bert_config.json is passed over, with its limit", read.error());
    }
    if (const Status read = read_json("processor_config.json", all.processor_config); !read) {
      pass_over("processor_config.json is passed over, with any template in it", read.error());
    }
    if (const Status read = read_templates(); !read) {
      all.chat_templates.clear();  // Another in its place would give a wrong prompt.
      pass_over("The chat templates are passed over", read.error());
    }
    return std::move(all);
  }

 private:
  void pass_over(std::string_view what, const Error& error) {
    sidecars_.notes.push_back(concat({what, ": ", error.what(), "."}));
  }

  /// For a config.json that cannot be parsed. Any application may have a file of that name.
  [[nodiscard]] TOKLOAD_COLD bool config_could_decide_ids() const {
    if (kind_ == FileKind::TokenizerJson || kind_ == FileKind::Tekken) return false;
    const Result<File> file = folder_.open("config.json");
    const std::string_view text = file ? file->text() : std::string_view();
    const bool is_cut = starts_with(skip_json_space(text), "{") && !ends_with(trim_end(text), "}");
    const bool hides_keys = is_cut || is_mistake(sniff(text)) || text.find('\0') != text.npos;
    // It alone would name the family that numbers or frames the tokens.
    const bool is_needed = (kind_ == FileKind::SentencePiece || kind_ == FileKind::VocabJson) &&
                           sidecars_.tokenizer_class().empty();
    if (hides_keys && is_needed) return true;
    for (const char* key : {"model_type", "tokenizer_class", "architectures", "_name_or_path"}) {
      if (has_json_key(text, concat({"\"", key, "\""}))) return true;
    }
    return false;
  }

  Status read_templates() {
    TOKLOAD_TRY(read_template("chat_template.jinja", "default"));
    constexpr std::string_view kMore = "additional_chat_templates/", kExtension = ".jinja";
    for (const std::string& name : folder_.list(kMore)) {
      if (!ends_with(name, kExtension) || starts_with(name, concat({kMore, "._"}))) continue;
      const std::size_t size = name.size() - kMore.size() - kExtension.size();
      TOKLOAD_TRY(read_template(name, std::string_view(name).substr(kMore.size(), size)));
    }
    if (sidecars_.chat_templates.empty())
      take_templates(sidecars_.tokenizer_config["chat_template"]);
    if (sidecars_.chat_templates.empty()) {
      JsonDocument for_processors;
      TOKLOAD_TRY(read_json("chat_template.json", for_processors));
      take_templates(for_processors["chat_template"]);
    }
    if (sidecars_.chat_templates.empty())
      take_templates(sidecars_.processor_config["chat_template"]);
    return {};
  }

  /// A file without a name if there is none to read.
  TOKLOAD_COLD Result<File> open(std::string_view name) {
    if (!folder_.has(name)) return File{};
    TOKLOAD_ASSIGN(File file, folder_.open(name));
    if (sniff(file.bytes.substr(0, 64)) == FileKind::LfsPointer) {
      sidecars_.notes.push_back(lfs_note(name));
      return File{};
    }
    sidecars_.files.push_back(file.path);
    return file;
  }

  TOKLOAD_COLD Status read_json(std::string_view name, JsonDocument& document) {
    TOKLOAD_ASSIGN(const File file, open(name));
    if (file.name.empty()) return {};
    Result<JsonDocument> parsed = parse_object(file);
    if (!parsed) return file.blame(parsed.error());
    document = std::move(*parsed);
    return {};
  }

  TOKLOAD_COLD Status read_template(std::string_view file_name, std::string_view name) {
    TOKLOAD_ASSIGN(const File file, open(file_name));
    std::string_view rest = file.text();
    if (rest.empty()) return {};
    if (const Status size = file.check_size(); !size) return file.blame(size.error());
    if (!simdjson::validate_utf8(rest)) {
      return file.blame(fail(ErrorCode::Malformed, {"is not UTF-8 text"}));
    }
    std::string text;  // With LF for CRLF, as Python reads it.
    while (!rest.empty()) {
      text += take_line(rest);
      if (!rest.empty() || file.bytes.back() == '\n') text += '\n';
    }
    sidecars_.chat_templates.push_back({std::string(name), std::move(text)});
    return {};
  }

  /// One text, a list of {name, template}, or an object of texts.
  TOKLOAD_COLD void take_templates(const Json& field) {
    const auto take = [this](std::string_view name, const Json& text) {
      if (text.string().empty()) return;
      sidecars_.chat_templates.push_back({std::string(name), std::string(text.string())});
    };
    take("default", field);
    for (const Json& item : field) {
      if (field.is_array()) {
        take(item["name"].string(), item["template"]);
      } else {
        take(item.key(), item);
      }
    }
  }

  const Folder& folder_;
  FileKind kind_;
  Sidecars sidecars_;
};

inline Result<Sidecars> read_sidecars(const Folder& folder,
                                      FileKind kind = FileKind::TokenizerJson) {
  return SidecarReader(folder, kind).read();
}

}  // namespace tokload::TOKLOAD_DETAIL
