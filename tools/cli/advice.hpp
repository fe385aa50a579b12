// The library's remedies in the command's terms: flags in place of C++ options.
#pragma once

#include <string>
#include <string_view>

#include "command.hpp"

namespace tokload::cli {

/// Empty for a remedy that is no option, as the library's words for those serve.
constexpr std::string_view advice_for(Remedy remedy) {
  switch (remedy) {
    case Remedy::GivePattern:
      return "give it with --pattern NAME|REGEX; names are those of GGUF's tokenizer.ggml.pre, "
             "such as gpt-2, llama-bpe, qwen2 or gpt-4o";
    case Remedy::GiveSource:
      return "give `tokload repair` the tokenizer that the model was converted from, with --from "
             "FOLDER";
    case Remedy::GiveSourceOrPattern:
      return "give `tokload repair` the tokenizer that the model was converted from, with --from "
             "FOLDER. Or name the pattern, with --pattern NAME";
    case Remedy::OmitSource: return "--from is only for a GGUF";
    case Remedy::Force: return "--force replaces it";
    case Remedy::AllowLossy: return "--allow-lossy writes it all the same, with these losses";
    case Remedy::MergesAsPairs: return "use --merges pairs";
    case Remedy::GiveTemplate: return "give one with --template";
    case Remedy::None:
    case Remedy::FetchAgain:
    case Remedy::Unwrap:
    case Remedy::AddTokenizerJson:
    case Remedy::OtherSource:
    case Remedy::OtherOutput:
    case Remedy::Update: break;
  }
  return {};
}

inline std::string message_for(const Error& error) {
  const std::string_view words = advice_for(error.remedy());
  return words.empty() ? error.what() : detail::advised(error, {error.remedy(), words}).what();
}

}  // namespace tokload::cli
