// The usual ways to put special tokens around one text, and around a pair.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/lists.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace framings {

/// The two texts, and the tokens that `make_framing` is given.
enum Slot : std::uint8_t { kFirst, kSecond, kOpen, kClose, kOther, kAnother };

struct Item {
  Slot slot;
  std::uint8_t type_id;

  constexpr Item(Slot own_slot = kFirst, std::uint8_t own_type_id = 0)
      : slot(own_slot), type_id(own_type_id) {}
};

struct Shape {
  ShortList<Item, 7> single, pair;
};

// clang-format off
inline constexpr Shape kEachText{{kOpen, kFirst, kClose},
                                 {kOpen, kFirst, kClose, {kOpen, 1}, {kSecond, 1}, {kClose, 1}}};
inline constexpr Shape kBert{{kOpen, kFirst, kClose},
                             {kOpen, kFirst, kClose, {kSecond, 1}, {kClose, 1}}};
inline constexpr Shape kUntypedBert{{kOpen, kFirst, kClose},
                                    {kOpen, kFirst, kClose, kSecond, kClose}};
inline constexpr Shape kRoberta{{kOpen, kFirst, kClose},
                                {kOpen, kFirst, kClose, kClose, kSecond, kClose}};
inline constexpr Shape kFunnel{{{kOpen, 2}, kFirst, kClose},
                               {{kOpen, 2}, kFirst, kClose, {kSecond, 1}, {kClose, 1}}};
inline constexpr Shape kSplinter{
    {kOpen, kFirst, kClose}, {kOpen, kFirst, kOther, kAnother, kClose, {kSecond, 1}, {kClose, 1}}};
inline constexpr Shape kXlnet{{kFirst, kClose, {kOpen, 2}},
                              {kFirst, kClose, {kSecond, 1}, {kClose, 1}, {kOpen, 2}}};
inline constexpr Shape kXglm{{kClose, kFirst}, {kClose, kFirst, kClose, kClose, kSecond}};
inline constexpr Shape kCloseEach{{kFirst, kClose}, {kFirst, kClose, kSecond, kClose}};
inline constexpr Shape kCloseEachTyped{{kFirst, kClose},
                                       {kFirst, kClose, {kSecond, 1}, {kClose, 1}}};
inline constexpr Shape kCloseAll{{kFirst, kClose}, {kFirst, kSecond, kClose}};
inline constexpr Shape kCloseSingle{{kFirst, kClose}, {kFirst, {kSecond, 1}}};
// clang-format on

}  // namespace framings

/// Fills the slots of `shape`. A token that is kNoToken is left out.
TOKLOAD_COLD TOKLOAD_NOINLINE inline spec::Template make_framing(const framings::Shape& shape,
                                                                 TokenId open, TokenId close,
                                                                 TokenId other = kNoToken,
                                                                 TokenId another = kNoToken) {
  using Kind = spec::Template::Item::Kind;
  const spec::Template::Item by_slot[] = {{Kind::First, kNoToken, 0}, {Kind::Second, kNoToken, 0},
                                          {Kind::Token, open, 0},     {Kind::Token, close, 0},
                                          {Kind::Token, other, 0},    {Kind::Token, another, 0}};
  const auto fill = [&by_slot](Span<const framings::Item> slots) {
    std::vector<spec::Template::Item> items;
    for (const auto [slot, type_id] : slots) {
      const spec::Template::Item& item = by_slot[slot];
      if (item.kind != Kind::Token || item.id != kNoToken)
        items.push_back({item.kind, item.id, type_id});
    }
    return items;
  };
  return {fill(shape.single), fill(shape.pair)};
}

inline spec::Template bert_framing(TokenId cls, TokenId sep) {
  spec::Template framing = make_framing(framings::kBert, cls, sep);
  framing.origin = spec::Template::Origin::BertProcessing;
  return framing;
}

inline spec::Template roberta_framing(TokenId cls, TokenId sep) {
  spec::Template framing = make_framing(framings::kRoberta, cls, sep);
  framing.origin = spec::Template::Origin::RobertaProcessing;
  return framing;
}

/// Puts the roles BOS and EOS, as far as they are wanted and there, around each text.
TOKLOAD_COLD inline void add_plain_framing(Spec& spec, bool adds_bos, bool adds_eos,
                                           std::string_view reason) {
  const TokenId bos = adds_bos ? spec.roles.bos : kNoToken;
  const TokenId eos = adds_eos ? spec.roles.eos : kNoToken;
  if (bos != kNoToken || eos != kNoToken) {
    spec.processors.push_back(make_framing(framings::kEachText, bos, eos));
  }
  const char* added = bos != kNoToken ? (eos != kNoToken ? "BOS and EOS" : "BOS")
                                      : (eos != kNoToken ? "EOS" : "no BOS or EOS");
  spec.notes.push_back(concat({"Each text gets ", added, ", as ", reason, "."}));
}

}  // namespace tokload::TOKLOAD_DETAIL
