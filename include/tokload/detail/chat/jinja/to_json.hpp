// transformers' `tojson` filter, which is Python's json.dumps.
#pragma once

#include "tokload/detail/chat/jinja/call.hpp"
#include "tokload/detail/chat/jinja/operators.hpp"
#include "tokload/detail/support/json_writer.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

class JsonPrinter {
 public:
  /// The arguments are ensure_ascii, indent, separators and sort_keys.
  explicit JsonPrinter(const Call& call)
      : context_(call.context),
        ascii_only_(is_true(call[0])),
        indents_(call[1].is_set()),
        sorts_(is_true(call[3])) {
    if (indents_) {
      indent_ = call[1].is(Kind::String) ? call.string(1) : repeat(context_, " ", call.integer(1));
      indent_is_short_blank_ = indent_.size <= 16 && !call[1].is(Kind::String);
      comma_ = ",";
    }
    if (!call[2].is_set()) return;
    const List separators = items_of(context_, call[2]);
    if (separators.size != 2) {
      call.reject(call[2]);
      return;
    }
    comma_ = to_str(context_, separators[0]);
    colon_ = to_str(context_, separators[1]);
  }

  String print(const Value& value) && {
    write(value, 0);
    flush();
    return out_;
  }

 private:
  /// JSON comes in tiny pieces, so those of one origin are gathered before they join `out_`.
  std::string& pending(Origin origin) {
    if (origin != origin_ || pending_.size() > 4096) flush();
    origin_ = origin;
    return pending_;
  }
  void flush() {
    context_.append(out_, {pending_, origin_});
    pending_.clear();
  }
  void emit(const String& text) { pending(text.overall_origin()) += text.view(); }

  void write(const Value& value, std::size_t depth) {
    const Context::Level level(context_);
    if (!level) return;
    const bool is_dict = value.is(Kind::Dict);
    if (!is_dict && !value.is_list_or_tuple())
      return value.is(Kind::String) ? quoted(value.string()) : emit(spell(value));

    const Value* members = !is_dict ? value.list().data
                           : sorts_ ? sorted(value.dict())
                                    : value.dict().pairs;
    const std::size_t count = is_dict ? value.dict().size : value.size();
    punctuate(value, is_dict ? "{" : "[");
    for (std::size_t at = 0; at < count && context_.ok(); ++at) {
      if (at != 0) punctuate(value, comma_);
      break_line(value, depth + 1);
      if (is_dict) {
        const Value& key = *members++;
        quoted(key.is(Kind::String) ? key.string() : spell(key));
        punctuate(value, colon_);
      }
      write(*members++, depth + 1);
    }
    if (count != 0) break_line(value, depth);
    punctuate(value, is_dict ? "}" : "]");
  }

  void punctuate(const Value& container, const String& mark) {
    std::string& json = pending(container.origin | mark.overall_origin());
    mark.size == 1 ? json += mark.view()[0] : json += mark.view();  // The first is inlined.
  }

  TOKLOAD_NOINLINE void break_line(const Value& container, std::size_t depth) {
    if (!indents_) return;
    punctuate(container, "\n");
    if (indent_is_short_blank_ && depth != 0 && context_.spend(depth)) {
      pending(container.origin | indent_.overall_origin()).append(depth * indent_.size, ' ');
    } else {
      while (depth-- > 0 && context_.spend()) punctuate(container, indent_);
    }
  }

  TOKLOAD_NOINLINE String spell(const Value& scalar) {
    const char* word = nullptr;
    if (scalar.is(Kind::None)) word = "null";
    if (scalar.is(Kind::Bool)) word = is_true(scalar) ? "true" : "false";
    if (scalar.is(Kind::Float) && scalar.size() == 0 && !std::isfinite(scalar.real())) {
      word = std::isnan(scalar.real()) ? "NaN" : scalar.real() < 0 ? "-Infinity" : "Infinity";
    }
    if (word != nullptr) return {std::string_view(word), scalar.origin};
    return to_str(context_, scalar.is_number() ? scalar : context_.reject("tojson", scalar));
  }

  TOKLOAD_NOINLINE void quoted(String text) {
    if (!context_.spend(1 + text.size / 2)) return;
    if (text.block == nullptr)
      return append_json_string(pending(text.origin), text.view(), ascii_only_);
    const Origin of_marks = text.overall_origin();
    pending(of_marks) += '"';
    while (text.size != 0 && context_.spend()) {
      const String run = text.take_run();
      std::string escaped;
      append_json_string(escaped, run.view(), ascii_only_);
      pending(run.origin).append(escaped, 1, escaped.size() - 2);
    }
    pending(of_marks) += '"';
  }

  /// Keys and values by turns, in the order of the keys.
  TOKLOAD_NOINLINE const Value* sorted(const Dict& dict) {
    std::vector<Keyed> members(dict.size);
    for (std::size_t at = 0; at < dict.size; ++at) members[at] = {dict.key(at), dict.value(at)};
    sort_keyed(context_, members, false);
    List pairs;
    for (const Keyed& member : members) {
      context_.push(pairs, member.key);
      context_.push(pairs, member.item);
    }
    return pairs.data;
  }

  Context& context_;
  bool ascii_only_, indents_, sorts_;
  bool indent_is_short_blank_ = false;  ///< Then that of any depth is written in one step.
  String indent_, comma_ = ", ", colon_ = ": ";
  String out_;
  std::string pending_;
  Origin origin_ = Origin::Trusted;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
