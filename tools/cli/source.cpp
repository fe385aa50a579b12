#include "source.hpp"

#include "shell.hpp"

namespace tokload::cli {
namespace {

/// TOKEN or TOKEN=ID.
LoadOptions::SpecialToken parse_special_token(const std::string& value) {
  const std::size_t equals = value.rfind('=');
  if (equals != value.npos && equals > 0) {
    const std::string_view digits = std::string_view(value).substr(equals + 1);
    if (!digits.empty() && digits.find_first_not_of("-0123456789") == digits.npos) {
      const auto id = parse_integer<TokenId>(digits);
      if (!id || *id < 0) throw UsageError(concat({quote(digits), " is not a token id"}));
      return {value.substr(0, equals), *id};
    }
  }
  return {value, kNoToken};
}

}  // namespace

void Source::declare(Arguments& arguments) {
  using Count = Arguments::Count;
  arguments.value("SOURCE",
                  "A tokenizer file or pipe, a model's folder, or the name of a downloaded model",
                  Count::Required, into(name_));
  arguments.value("--pattern NAME|REGEX", "The split pattern, such as gpt-2, if SOURCE lacks it",
                  Count::Optional, into(options_.pattern));
  arguments.value("--normalizer NAME", "none, nfc, nfd, nfkc or nfkd, if SOURCE lacks it",
                  Count::Optional, into(options_.normalizer));
  arguments.value("--special-token TOKEN[=ID]", "A special token that SOURCE lacks; repeatable",
                  Count::Repeated, [this](const std::string& value) {
                    options_.special_tokens.push_back(parse_special_token(value));
                  });
  arguments.value("--model-vocab-size ROWS", "The model's embedding rows", Count::Optional,
                  into(options_.model_vocab_size));
  arguments.flag("--map-files", "Map SOURCE into memory; nothing may overwrite it meanwhile",
                 options_.map_files);
}

std::string Source::flags_for(const LoadOptions& options) {
  std::string flags;
  const auto add = [&flags](const char* flag, const std::string& value) {
    if (!value.empty()) flags += concat({" ", flag, "=", shell_word(value)});
  };
  add("--pattern", options.pattern);
  add("--normalizer", options.normalizer);
  for (const auto& [content, id] : options.special_tokens) {
    add("--special-token", id == kNoToken ? content : concat({content, "=", id}));
  }
  if (options.model_vocab_size != 0)
    add("--model-vocab-size", std::to_string(options.model_vocab_size));
  if (options.map_files) flags += " --map-files";
  return flags;
}

}  // namespace tokload::cli
