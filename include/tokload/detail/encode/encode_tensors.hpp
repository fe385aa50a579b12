// A batch as rectangular tensors. The rows are framed first, which gives the shape, and are padded
// as they are copied to the caller's buffers.
#pragma once

#include <array>
#include <cstring>
#include <map>
#include <mutex>

#include "tokload/api/tensors.hpp"
#include "tokload/detail/encode/encode_batch.hpp"
#include "tokload/detail/encode/input_tokens.hpp"
#include "tokload/detail/stages/processors/padding.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Framed rows, end to end. All arrays but `ids` stay empty unless they are wanted.
struct FramedRows {
  Buffer<std::int32_t> ids, type_ids, word_ids, offset_begins, offset_ends;
  Buffer<std::size_t> ends;
};

/// The rows of each run of inputs that a thread took, by the run's first input.
using FramedRuns = std::map<std::size_t, FramedRows>;

/// Encodes a run of inputs into FramedRows.
class RowEncoder {
 public:
  RowEncoder(const InputRequest& request, InputList inputs, bool wants_type_ids, FramedRows& rows)
      : request_(request), inputs_(inputs), wants_type_ids_(wants_type_ids), rows_(rows) {}

  Status encode(std::size_t first, std::size_t end) {
    rows_.ends.room(end - first);
    return encode_in_groups(
        first, end, [&](std::size_t at) { return encode_together(at, end); },
        [&](std::size_t at) { return encode_alone(at); });
  }

 private:
  using Ids = std::array<Span<const TokenId>, 2>;

  /// Whether only its ids are wanted, and stopping early would save little.
  [[nodiscard]] bool suits_a_group(const TextPair& input) const {
    const std::size_t size = std::max(input.first.size(), input.second.value_or("").size());
    return !request_.wants_word_ids && !request_.wants_offsets && size <= TextGroup::kMostBytes &&
           size / kUsualBytesPerId <= request_.truncation.max_length &&
           input.first_words.size() + input.second_words.size() == 0;
  }

  GroupResult encode_together(std::size_t first, std::size_t end) {
    TextGroup group(request_.encoder, request_.options);
    std::size_t group_end = first;
    for (; group_end < end && !group.is_full(); ++group_end) {
      const TextPair input = inputs_[group_end];
      if (!suits_a_group(input)) break;
      if (!group.add(input.first, request_.options.continues) ||
          (input.second && !group.add(*input.second, false))) {
        return {first, group_end + 1};
      }
    }
    if (!group.finish()) return {first, group_end};
    rows_.ids.room(group.id_count() + kUsualFraming * (group_end - first));
    for (std::size_t at = first, text = 0; at < group_end; ++at) {
      const bool is_pair = inputs_[at].second.has_value();
      Ids ids{group[text++]};
      if (is_pair) ids[1] = group[text++];
      if (!add_row(ids, is_pair)) return {at, group_end};
    }
    return {group_end, group_end};
  }

  Status encode_alone(std::size_t at) {
    const TextPair input = inputs_[at];
    TOKLOAD_TRY(tokens_.read(input, nullptr));
    return add_row({tokens_[0].ids(), tokens_[1].ids()}, input.second.has_value());
  }

  /// Details, if any are wanted, come from `tokens_`.
  Status add_row(const Ids& ids, bool is_pair) {
    TOKLOAD_ASSIGN(const std::size_t special_count, request_.special_count(is_pair));
    TOKLOAD_ASSIGN(const Windows windows, kept_windows({ids[0].size(), ids[1].size()}, is_pair,
                                                       special_count, request_.truncation));
    request_.framing.lay_out(
        windows, is_pair, request_.options.add_special,
        [&](TokenId id, std::uint32_t type_id) { add_special_token(id, type_id); },
        [&](std::size_t text, std::uint32_t type_id) {
          add_window(ids[text], tokens_[text], windows[text], type_id);
        });
    rows_.ends.push_back(rows_.ids.size());
    return {};
  }

  void add_special_token(TokenId id, std::uint32_t type_id) {
    rows_.ids.push_back(id);
    if (wants_type_ids_) rows_.type_ids.push_back(static_cast<std::int32_t>(type_id));
    if (request_.wants_word_ids) rows_.word_ids.push_back(kNoWord);
    if (request_.wants_offsets) add_offset({});
  }

  void add_window(Span<const TokenId> ids, const TextTokens& details, const Window& window,
                  std::uint32_t type_id) {
    const std::size_t count = window.size();
    rows_.ids.append(window.of(ids).data(), count);
    if (wants_type_ids_) {
      rows_.type_ids.set_end(
          std::fill_n(rows_.type_ids.room(count), count, static_cast<std::int32_t>(type_id)));
    }
    if (request_.wants_word_ids) rows_.word_ids.append(window.of(details.word_ids()).data(), count);
    if (!request_.wants_offsets) return;
    for (std::size_t at = window.begin; at < window.end; ++at)
      add_offset(details.offset(window, at));
  }

  void add_offset(Offset offset) {
    rows_.offset_begins.push_back(static_cast<std::int32_t>(offset.begin));
    rows_.offset_ends.push_back(static_cast<std::int32_t>(offset.end));
  }

  static constexpr std::size_t kUsualFraming = 4;

  const InputRequest& request_;
  InputList inputs_;
  bool wants_type_ids_;
  FramedRows& rows_;
  InputTokens tokens_{request_};
};

/// One of the caller's tensors, and what goes in it.
struct TensorPlan {
  const char* name;
  const TensorBuffer& buffer;
  Buffer<std::int32_t> FramedRows::* values;  ///< Null stands for all ones.
  std::int32_t filler;
  void* data = nullptr;
};

/// Writes `value_at(0)` up to `value_at(count)`, in blocks that even -O2 makes vector stores of.
template <class Element, class ValueAt>
Element* write_values(Element* out, std::size_t count, const ValueAt& value_at) {
  constexpr std::size_t kBlock = 8;
  std::size_t at = 0;
  for (; count - at >= kBlock; at += kBlock) {
    Element block[kBlock];
    for (std::size_t i = 0; i < kBlock; ++i) block[i] = value_at(at + i);
    std::memcpy(out + at, block, sizeof block);
  }
  for (; at < count; ++at) out[at] = value_at(at);
  return out + count;
}

template <class Element>
void write_tensor(const TensorPlan& tensor, const FramedRuns& runs, std::size_t columns,
                  Side padding_side) {
  const auto always = [](std::int32_t value) { return [value](std::size_t) { return value; }; };
  auto* out = static_cast<Element*>(tensor.data);
  for (const auto& [first, run] : runs) {
    std::size_t begin = 0;
    for (const std::size_t end : run.ends) {
      const std::size_t size = end - begin;
      if (padding_side == Side::Left)
        out = write_values(out, columns - size, always(tensor.filler));
      if (tensor.values != nullptr) {
        const std::int32_t* const row = (run.*tensor.values).data() + begin;
        out = write_values(out, size, [row](std::size_t at) { return row[at]; });
      } else {
        out = write_values(out, size, always(1));
      }
      if (padding_side == Side::Right)
        out = write_values(out, columns - size, always(tensor.filler));
      begin = end;
    }
  }
}

/// Writes nothing unless every buffer has room.
inline Status write_tensors(const Tensors& tensors, const FramedRuns& runs, TensorShape shape,
                            const Padding& padding) {
  TensorPlan plans[] = {
      {"ids", tensors.ids, &FramedRows::ids, padding.id},
      {"attention_mask", tensors.attention_mask, nullptr, 0},
      {"type_ids", tensors.type_ids, &FramedRows::type_ids, 0},
      {"word_ids", tensors.word_ids, &FramedRows::word_ids, kNoWord},
      {"offset_begins", tensors.offset_begins, &FramedRows::offset_begins, 0},
      {"offset_ends", tensors.offset_ends, &FramedRows::offset_ends, 0},
  };
  if (shape.columns != 0 && shape.rows > kNoLimit / sizeof(std::int64_t) / shape.columns) {
    return fail(ErrorCode::LimitExceeded,
                {shape.rows, " rows of ", shape.columns, " ids do not fit in memory"});
  }
  for (TensorPlan& plan : plans) {
    if (!plan.buffer.is_wanted()) continue;
    plan.data = plan.buffer.allocate(shape);
    if (plan.data != nullptr || shape.size() == 0) continue;
    return fail(ErrorCode::InvalidArgument, {"the buffer for ", plan.name, " has no room for ",
                                             shape.rows, " rows of ", shape.columns});
  }
  for (const TensorPlan& plan : plans) {
    if (plan.data == nullptr) continue;
    if (plan.buffer.element_size() == sizeof(std::int64_t))
      write_tensor<std::int64_t>(plan, runs, shape.columns, padding.side);
    else
      write_tensor<std::int32_t>(plan, runs, shape.columns, padding.side);
  }
  return {};
}

inline Result<Truncation> truncation_for(const TensorOptions& options, const Info& info) {
  if (options.max_tokens != kNoLimit) {
    return fail(ErrorCode::InvalidArgument,
                {"max_tokens would cut the closing special tokens; set max_length"});
  }
  const std::size_t length = options.max_length != 0 ? options.max_length : info.max_length;
  return Truncation{length != 0 ? length : kNoLimit, 0, options.truncation,
                    options.truncation_side.value_or(info.truncation_side)};
}

inline Result<Padding> padding_for(const TensorOptions& options, const Info& info,
                                   std::size_t max_length) {
  if (options.pad_to_max_length && max_length == kNoLimit)
    return fail(ErrorCode::InvalidArgument,
                {"padding: there is no length to pad to; set max_length"});
  // Rounding up would make rows that are too long for the model.
  const std::size_t multiple = options.pad_to_multiple_of;
  if (multiple != 0 && max_length != kNoLimit && max_length % multiple != 0) {
    return fail(ErrorCode::InvalidArgument,
                {"padding: max_length ", max_length, " is not a multiple of ", multiple});
  }
  return settle_padding({options.pad_to_max_length ? max_length : 0, multiple,
                         options.padding_side.value_or(info.padding_side), options.pad_id},
                        info.roles.pad, "pad_id");
}

inline Result<TensorShape> encode_tensors(const Encoder& encoder, InputList inputs,
                                          const Tensors& tensors, const TensorOptions& options) {
  TOKLOAD_ASSIGN(const Framing* const framing, encoder.framing_for(options));
  TOKLOAD_ASSIGN(const Truncation truncation, truncation_for(options, encoder.info));
  TOKLOAD_ASSIGN(const Padding padding, padding_for(options, encoder.info, truncation.max_length));
  InputRequest request{encoder, options, *framing, truncation};
  request.wants_word_ids = tensors.word_ids.is_wanted();
  request.wants_offsets = tensors.offset_begins.is_wanted() || tensors.offset_ends.is_wanted();
  request.offset_unit = options.offset_unit;

  const auto bytes_to_read = [&](std::size_t at) {
    const std::size_t bytes = bytes_in(inputs[at]);
    return std::min(bytes, std::min(bytes, truncation.max_length) * kUsualBytesPerId);
  };
  FramedRuns runs;
  std::mutex mutex;
  const auto encode = [&](std::size_t first, std::size_t end, const EncodeOptions&) -> Status {
    FramedRows rows;
    TOKLOAD_TRY(RowEncoder(request, inputs, tensors.type_ids.is_wanted(), rows).encode(first, end));
    const std::lock_guard<std::mutex> lock(mutex);
    runs.emplace(first, std::move(rows));
    return {};
  };
  TOKLOAD_TRY(for_each_run(inputs.size(), bytes_to_read, options, encode));

  std::size_t longest = 0;
  for (const auto& [first, run] : runs) {
    std::size_t begin = 0;
    for (const std::size_t end : run.ends)
      longest = std::max(longest, end - std::exchange(begin, end));
  }
  // A template that repeats a text can make a row longer than a fixed length.
  const TensorShape shape{inputs.size(), std::max(longest, padded_length(padding, longest))};
  TOKLOAD_TRY(write_tensors(tensors, runs, shape, padding));
  return shape;
}

}  // namespace tokload::TOKLOAD_DETAIL
