// The usual ways to put special tokens around one text, and around a pair.
#pragma once

#include <string_view>
#include <vector>

#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A template from its shorthand: 'A' and 'B' are the texts; '<', '>' and '*' are `open`, `close`
/// and `other`, left out if kNoToken; and what follows a '|' has the next type id.
TOKLOAD_COLD TOKLOAD_NOINLINE inline spec::Template make_framing(std::string_view single,
                                                                 std::string_view pair,
                                                                 TokenId open, TokenId close,
                                                                 TokenId other = kNoToken) {
  using Kind = spec::Template::Item::Kind;
  spec::Template framing;
  for (std::vector<spec::Template::Item>* items : {&framing.single, &framing.pair}) {
    std::uint32_t type_id = 0;
    for (const char letter : items == &framing.single ? single : pair) {
      const TokenId id = letter == '<'   ? open
                         : letter == '>' ? close
                         : letter == '*' ? other
                                         : kNoToken;
      const Kind kind = letter == 'A' ? Kind::First : letter == 'B' ? Kind::Second : Kind::Token;
      if (kind != Kind::Token || id != kNoToken) items->push_back({kind, id, type_id});
      if (letter == '|') ++type_id;
    }
  }
  return framing;
}

inline spec::Template bert_framing(TokenId cls, TokenId sep) {
  spec::Template framing = make_framing("<A>", "<A>|B>", cls, sep);
  framing.origin = spec::Template::Origin::BertProcessing;
  return framing;
}

inline spec::Template roberta_framing(TokenId cls, TokenId sep) {
  spec::Template framing = make_framing("<A>", "<A>>B>", cls, sep);
  framing.origin = spec::Template::Origin::RobertaProcessing;
  return framing;
}

/// Puts the roles BOS and EOS, as far as they are wanted and there, around each text.
TOKLOAD_COLD inline void add_plain_framing(Spec& spec, bool adds_bos, bool adds_eos,
                                           std::string_view reason) {
  const TokenId bos = adds_bos ? spec.roles.bos : kNoToken;
  const TokenId eos = adds_eos ? spec.roles.eos : kNoToken;
  if (bos != kNoToken || eos != kNoToken) {
    spec.processors.push_back(make_framing("<A>", "<A>|<B>", bos, eos));
  }
  const char* added = bos != kNoToken ? (eos != kNoToken ? "BOS and EOS" : "BOS")
                                      : (eos != kNoToken ? "EOS" : "no BOS or EOS");
  spec.notes.push_back(concat({"Each text gets ", added, ", as ", reason, "."}));
}

}  // namespace tokload::TOKLOAD_DETAIL
