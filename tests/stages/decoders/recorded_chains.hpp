// The chains of decoders in fixtures/decoders.json, and random ones made of their stages.
#pragma once

#include <simdjson.h>

#include "testing.hpp"
#include "tokload/detail/decode/detokenizer.hpp"

namespace recorded_chains {

using namespace tokload;
using namespace tokload::detail;
using Ids = std::vector<TokenId>;
using DecoderList = std::vector<spec::Decoder>;

struct Row {
  Ids ids;
  bool skip_special;
  std::string text;
};

struct Chain {
  std::string name;  ///< Of a published model that has it, or empty.
  DecoderList stages;
  std::vector<Row> rows;
};

inline std::string text_of(simdjson::dom::element value) {
  return std::string(value.get_string().value_unsafe());
}

template <class T>
std::vector<T> numbers_of(simdjson::dom::element list) {
  std::vector<T> numbers;
  for (const simdjson::dom::element number : simdjson::dom::array(list)) {
    numbers.push_back(static_cast<T>(std::int64_t(number)));
  }
  return numbers;
}

inline spec::Decoder stage_of(simdjson::dom::element stage) {
  const auto text = [&](const char* key) { return text_of(stage[key]); };
  const auto flag = [&](const char* key) { return bool(stage[key]); };
  const auto count = [&](const char* key) { return to_u32(std::int64_t(stage[key])); };
  const std::string type = text("type");
  if (type == "ByteLevel") return spec::ByteLevel{};
  if (type == "ByteFallback") return spec::ByteFallback{};
  if (type == "Fuse") return spec::Fuse{};
  if (type == "WordPiece") return spec::WordPieceDecoder{text("prefix"), flag("cleanup")};
  if (type == "BPEDecoder") return spec::BpeDecoder{text("suffix")};
  if (type == "Strip") return spec::StripDecoder{text("content"), count("start"), count("stop")};
  if (type == "CTC") {
    return spec::CtcDecoder{text("pad_token"), text("word_delimiter_token"), flag("cleanup")};
  }
  if (type == "Metaspace") {
    using Prepend = spec::Metaspace::Prepend;
    const bool never = text("prepend_scheme") == "never";
    return spec::Metaspace{text("replacement"), never ? Prepend::Never : Prepend::Always};
  }
  if (type == "Replace") {
    using Syntax = spec::Pattern::Syntax;
    const auto pattern = *simdjson::dom::object(stage["pattern"]).begin();
    const Syntax syntax = pattern.key == "Regex" ? Syntax::Oniguruma : Syntax::Literal;
    return spec::Replace{{text_of(pattern.value), syntax}, text("content")};
  }
  spec::SentencePieceDecoder decoder{text("unk"), flag("dummy"), flag("extra"), {}};
  Buffer<char> charsmap;
  for (const char byte : numbers_of<char>(stage["charsmap"])) charsmap.push_back(byte);
  if (!charsmap.empty()) {
    decoder.denormalizer = {std::move(charsmap), false, false, false, false, {}};
  }
  return decoder;
}

struct Fixture {
  Spec spec;               ///< Without decoders. It has ten rows of padding.
  std::vector<Ids> units;  ///< Tokens, and short phrases, that decoders treat specially.
  std::vector<Chain> chains;

  Fixture() {
    simdjson::dom::parser parser;
    const simdjson::dom::element root = parser.load(testing::fixture("decoders.json").string());
    read_vocabulary(root["vocabulary"]);
    for (const auto unit : simdjson::dom::array(root["units"])) {
      units.push_back(numbers_of<TokenId>(unit));
    }
    for (const auto recorded : simdjson::dom::array(root["chains"])) {
      Chain& chain = chains.emplace_back();
      chain.name = text_of(recorded["name"]);
      for (const auto stage : simdjson::dom::array(recorded["decoders"])) {
        chain.stages.push_back(stage_of(stage));
      }
      if (chain.stages.empty()) chain.stages.emplace_back(spec::JoinWithSpaces{});
      for (const auto row : simdjson::dom::array(recorded["rows"])) {
        chain.rows.push_back({numbers_of<TokenId>(row.at(0)), bool(row.at(1)), text_of(row.at(2))});
      }
    }
  }

  void read_vocabulary(simdjson::dom::array tokens) {
    StringsBuilder spellings;
    Buffer<TokenKind> kinds;
    for (const auto token : tokens) {
      spellings.push_back(text_of(token));
      kinds.push_back(parse_byte_token(text_of(token)) ? TokenKind::Byte : TokenKind::Normal);
    }
    kinds[0] = TokenKind::Unknown;
    for (const TokenId id : {1, 2}) {
      kinds[to_u32(id)] = TokenKind::Control;
      spec.added_tokens.push_back({std::string(spellings[to_u32(id)]), id, true});
    }
    spec.model_vocab_size = kinds.size() + 10;
    spec.vocabulary.index = StringIndex(std::move(spellings).finish());
    spec.vocabulary.kinds = std::move(kinds);
  }
};

inline const Fixture& fixture() {
  static const Fixture loaded;
  return loaded;
}

struct Owned {
  TokenTable owned;
};

/// A Detokenizer with the table that it refers to.
struct Decoding : Owned, Detokenizer {
  Decoding(const Spec& spec, const std::vector<AddedToken>& as_decoded)
      : Owned{TokenTable(spec, as_decoded)},
        Detokenizer(DecoderChain::make(spec.decoders).value(), owned, spec.model_vocab_size) {}
};

inline Decoding detokenizer_of(const DecoderList& stages) {
  Spec spec = fixture().spec;
  spec.decoders = stages;
  return {spec, spec.added_tokens};
}

inline Decoding detokenizer_like(std::string_view name) {
  const auto& chains = fixture().chains;
  const auto named = [&](const Chain& chain) { return chain.name == name; };
  return detokenizer_of(std::find_if(chains.rbegin(), chains.rend(), named)->stages);
}

inline Ids ids_of(std::initializer_list<std::string_view> spellings) {
  Ids ids;
  for (const std::string_view spelling : spellings) {
    ids.push_back(fixture().spec.vocabulary.find(spelling));
  }
  return ids;
}

/// Every published chain, and then as many random ones as are asked for.
inline std::vector<DecoderList> chains_to_try(std::mt19937& random, std::size_t count) {
  std::vector<DecoderList> chains;
  DecoderList pool;
  for (const Chain& chain : fixture().chains) {
    if (!chain.name.empty()) chains.push_back(chain.stages);
    pool.insert(pool.end(), chain.stages.begin(), chain.stages.end());
  }
  // Here even an empty token waits for the next.
  chains.push_back({spec::Metaspace{std::string(utf8::kSpaceMark)}, spec::BpeDecoder{""}});
  while (count-- != 0) {
    DecoderList& stages = chains.emplace_back();
    for (auto size = random() % 5; size != 0; --size)
      stages.push_back(pool[random() % pool.size()]);
  }
  return chains;
}

/// Now and then with a row of padding.
inline Ids random_ids(std::mt19937& random) {
  Ids ids;
  for (auto size = random() % 8; size != 0; --size) {
    const Ids& unit = fixture().units[random() % fixture().units.size()];
    ids.insert(ids.end(), unit.begin(), unit.end());
    if (random() % 16 == 0) ids.push_back(static_cast<TokenId>(fixture().spec.vocab_size()));
  }
  return ids;
}

/// What the chain gives with no help from the table.
inline std::string decode_plainly(const Detokenizer& detokenizer, const Ids& ids,
                                  const DecodeOptions& options, BadBytes bad_bytes) {
  DecodeScratch space;
  detokenizer.chain().start(space.state, options.continues);
  if (!detokenizer.feed(ids, options.skip_special, true, bad_bytes, space.state, space)) {
    FAIL("the chain failed");
  }
  return std::string(view(space.text));
}

}  // namespace recorded_chains
