// What published models mean by an added token, for the facts that few files state.
#pragma once

#include <string_view>

#include "tokload/api/info.hpp"

namespace tokload::TOKLOAD_DETAIL {

struct PublishedSpelling {
  std::string_view content;
  TokenId Roles::*
      role;  ///< It has this role unless a file, or an earlier row, gives it to another.
  bool stops_gguf = false;  ///< llama.cpp ends a generation at it, so in a GGUF it is a stop id.
};

inline constexpr TokenId Roles::* kNoRole = nullptr;
inline constexpr bool kStopsGguf = true;

// clang-format off
inline constexpr PublishedSpelling kPublishedSpellings[] = {
    {"<|eot_id|>", &Roles::eot, kStopsGguf},
    {"<|im_end|>", &Roles::eot, kStopsGguf},
    {"<|end|>", &Roles::eot, kStopsGguf},
    {"<end_of_turn>", &Roles::eot, kStopsGguf},
    {"<turn|>", &Roles::eot, kStopsGguf},
    {"<|eot|>", &Roles::eot, kStopsGguf},
    {"<|END_OF_TURN_TOKEN|>", &Roles::eot},
    {"<end_of_utterance>", &Roles::eot, kStopsGguf},
    {"<EOT>", &Roles::eot, kStopsGguf},
    {"\xE2\x96\x81<EOT>", &Roles::eot},
    {"[EOT]", &Roles::eot, kStopsGguf},

    {"<|eom_id|>", kNoRole, kStopsGguf},
    {"<|endoftext|>", kNoRole, kStopsGguf},
    {"<|end_of_text|>", kNoRole, kStopsGguf},
    {"<|return|>", kNoRole, kStopsGguf},
    {"<|call|>", kNoRole, kStopsGguf},
    {"<|calls|>", kNoRole, kStopsGguf},
    {"<|flush|>", kNoRole, kStopsGguf},
    {"</s>", kNoRole, kStopsGguf},
    {"<eos>", kNoRole, kStopsGguf},
    {"<|tool_response>", kNoRole, kStopsGguf},
    {"_<EOT>", kNoRole, kStopsGguf},
    {"[EOS]", kNoRole, kStopsGguf},
    {"[e~[", kNoRole, kStopsGguf},
    {"<|ifm|im_end|>", kNoRole, kStopsGguf},
    {"<\xEF\xBD\x9C" "end\xE2\x96\x81of\xE2\x96\x81sentence\xEF\xBD\x9C>", kNoRole, kStopsGguf},

    {"<|fim_prefix|>", &Roles::fim_prefix},
    {"<fim-prefix>", &Roles::fim_prefix},
    {"<fim_prefix>", &Roles::fim_prefix},
    {"<\xEF\xBD\x9C" "fim\xE2\x96\x81" "begin\xEF\xBD\x9C>", &Roles::fim_prefix},
    {"<PRE>", &Roles::fim_prefix},
    {"\xE2\x96\x81<PRE>", &Roles::fim_prefix},
    {"[PREFIX]", &Roles::fim_prefix},
    {"<|code_prefix|>", &Roles::fim_prefix},

    {"<|fim_suffix|>", &Roles::fim_suffix},
    {"<fim-suffix>", &Roles::fim_suffix},
    {"<fim_suffix>", &Roles::fim_suffix},
    {"<\xEF\xBD\x9C" "fim\xE2\x96\x81" "hole\xEF\xBD\x9C>", &Roles::fim_suffix},
    {"<SUF>", &Roles::fim_suffix},
    {"\xE2\x96\x81<SUF>", &Roles::fim_suffix},
    {"[SUFFIX]", &Roles::fim_suffix},
    {"<|code_suffix|>", &Roles::fim_suffix},

    {"<|fim_middle|>", &Roles::fim_middle},
    {"<fim-middle>", &Roles::fim_middle},
    {"<fim_middle>", &Roles::fim_middle},
    {"<\xEF\xBD\x9C" "fim\xE2\x96\x81" "end\xEF\xBD\x9C>", &Roles::fim_middle},
    {"<MID>", &Roles::fim_middle},
    {"\xE2\x96\x81<MID>", &Roles::fim_middle},
    {"[MIDDLE]", &Roles::fim_middle},
    {"<|code_middle|>", &Roles::fim_middle},

    {"<|fim_pad|>", &Roles::fim_pad, kStopsGguf},
    {"<fim-pad>", &Roles::fim_pad, kStopsGguf},
    {"<fim_pad>", &Roles::fim_pad, kStopsGguf},

    {"<|fim_repo|>", &Roles::fim_repo, kStopsGguf},
    {"<|repo_name|>", &Roles::fim_repo, kStopsGguf},
    {"<fim-repo>", &Roles::fim_repo, kStopsGguf},
    {"<REPO>", &Roles::fim_repo, kStopsGguf},
    {"<reponame>", &Roles::fim_repo, kStopsGguf},
    {"<repo_name>", &Roles::fim_repo},

    {"<|file_sep|>", &Roles::fim_separator, kStopsGguf},
    {"<file_sep>", &Roles::fim_separator},
    {"<|file_separator|>", &Roles::fim_separator},
};
// clang-format on

}  // namespace tokload::TOKLOAD_DETAIL
