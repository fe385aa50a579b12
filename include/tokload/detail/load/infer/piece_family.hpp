// Tells from the sidecars which family a SentencePiece model belongs to, and so how it numbers
// its pieces.
#pragma once

#include <string>
#include <string_view>

#include "tokload/detail/load/families/sentencepiece.hpp"
#include "tokload/detail/load/sentencepiece/model_proto.hpp"

namespace tokload::TOKLOAD_DETAIL {

TOKLOAD_COLD inline const PieceFamily* piece_family_named_by(const Sidecars& sidecars) {
  for (const PieceFamily& family : piece_families::kAll) {
    if (sidecars.has_class(family.classes)) return &family;
  }
  const Json& listed = sidecars.tokenizer_config["added_tokens_decoder"];
  const auto lists = [&listed](std::string_view id, std::string_view content) {
    return listed[id]["content"].string() == content;
  };
  for (const PieceFamily& family : piece_families::kAll) {
    if (sidecars.has_model_type(family.model_types) ||
        (!family.head.empty() && lists("0", family.head[0]) && lists("1", "<pad>") &&
         lists("3", "<unk>")) ||
        (family.extra == PieceFamily::Extra::Sentinels &&
         whole_number(sidecars.tokenizer_config["extra_ids"]) > 0)) {
      return &family;
    }
  }
  return nullptr;
}

/// The family that the sidecars show, if the pieces fit it; or null.
inline const PieceFamily* piece_family_of(const SentencePieceProto& proto,
                                          const Sidecars& sidecars) {
  const PieceFamily* family = piece_family_named_by(sidecars);
  if (family == nullptr || family->dropped == 0) return family;
  const auto& pieces = proto.pieces;
  const bool fits = pieces.size() >= 3 && pieces[0].kind == TokenKind::Unknown &&
                    pieces[1].text == "<s>" && pieces[2].text == "</s>";
  return fits ? family : nullptr;
}

/// A sidecar that gives a piece another id shows a renumbering that no family explains.
TOKLOAD_COLD inline Status check_numbering(const Spec& spec, const Source& source) {
  const Sidecars& sidecars = source.sidecars;
  std::string evidence;
  if (sidecars.has_class(piece_families::kRenumbering) ||
      (sidecars.has_class(piece_families::kRenumberingByFile) && source.folder.has("vocab.json"))) {
    evidence = concat({"the tokenizer_class is ", quote(sidecars.tokenizer_class())});
  }
  for (const Json& entry : sidecars.tokenizer_config["added_tokens_decoder"]) {
    const TokenId id = spec.vocabulary.find(entry["content"].string());
    const std::int64_t stated = parse_digits(entry.key()).value_or(id);
    if (id != kNoToken && id != stated &&
        stated < static_cast<std::int64_t>(spec.vocabulary.size())) {
      evidence = concat({"tokenizer_config.json gives piece ", id, " the id ", stated});
    }
  }
  if (evidence.empty()) return {};
  return fail(ErrorCode::MissingFact,
              {"the model renumbers these pieces (", evidence, ") in a way that is not known"},
              {Remedy::OtherSource, "load its tokenizer.json"});
}

}  // namespace tokload::TOKLOAD_DETAIL
