// Chat in both directions, as JSON text. tokload/_chat.py gives it its Python face.
#include "inputs.hpp"
#include "module.hpp"
#include "threads.hpp"
#include "tokload/api/chat_template.hpp"
#include "tokload/api/reply_parser.hpp"

namespace tokload::python {
namespace {

template <class Chat>
void load_with_options(Chat* self, const Loaded& loaded, const nb::str& options) {
  ChatOptions chosen = ChatOptions::from_json(utf8_of(options)).value();
  new (self) Chat(without_gil([&] { return Chat::try_load(loaded.tokenizer, std::move(chosen)); }));
}

// A template can loop for long over a short request, so these always let go of the GIL.

nb::object render(const ChatTemplate& chat, const nb::str& request) {
  const std::string_view json = utf8_of(request);
  return to_str(without_gil([&] { return chat.render_json(json); }).text);
}

nb::object encode_request(const ChatTemplate& chat, const nb::str& request) {
  const std::string_view json = utf8_of(request);
  return list_of_ids(without_gil([&] { return chat.encode_json(json); }));
}

nb::object encode_request_fully(const ChatTemplate& chat, const nb::str& request,
                                nb::handle max_tokens, nb::handle assistant_mask) {
  const std::string_view json = utf8_of(request);
  ChatFullOptions options;
  if (!max_tokens.is_none()) convert(max_tokens, "max_tokens", options.max_tokens);
  convert(assistant_mask, "assistant_mask", options.assistant_mask);
  const ChatEncoding encoding = without_gil([&] { return chat.encode_full_json(json, options); });
  const auto masked = [&](std::size_t at) { return shared_int(encoding.assistant_mask[at]); };
  return nb::make_tuple(
      to_str(encoding.prompt.text), list_of_ids(encoding.ids),
      options.assistant_mask ? make_list(encoding.assistant_mask.size(), masked) : nb::none(),
      encoding.dropped_messages);
}

nb::object supports(const ChatTemplate& chat) {
  const ChatSupport has = without_gil([&] { return Result<ChatSupport>(chat.supports()); });
  return nb::make_tuple(has.system, has.tools, has.tool_calls, has.parallel_tool_calls,
                        has.tool_results, has.reasoning, has.images, has.audio, has.video);
}

ReplyParser start(const ReplySyntax& syntax, const nb::str& request) {
  const std::string_view json = utf8_of(request);
  return without_gil([&] { return syntax.start_json(json); });
}

/// None if it is empty.
nb::object to_json(const Result<ReplyDelta>& delta) {
  return delta.value().empty() ? nb::none() : to_str(delta->to_json());
}

/// Takes a text, an id, or ids. It keeps the GIL, as a parser is for one thread at a time.
nb::object push(ReplyParser& parser, nb::handle output) {
  if (is_text(output)) return to_json(parser.push_text(view_of_text(output, "output")));
  if (PyLong_Check(output.ptr())) return to_json(parser.push(to_id(output)));
  std::vector<TokenId> ids;
  append_ids(output, ids);
  return to_json(parser.push_ids(ids));
}

}  // namespace

void bind_chat(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<ChatTemplate>(module, "JsonChatTemplate", nb::is_final())
      .def("__init__", load_with_options<ChatTemplate>)
      .def("render", render)
      .def("encode", encode_request)
      .def("encode_full", encode_request_fully, "request"_a, "max_tokens"_a.none(),
           "assistant_mask"_a.none())
      .def("supports", supports);
  nb::class_<ReplyParser>(module, "JsonReplyParser", nb::is_final())
      .def("push", push)
      .def("finish", [](ReplyParser& parser) { return to_json(parser.finish()); })
      .def("message", [](const ReplyParser& parser) { return to_str(parser.message().to_json()); })
      .def("finish_reason", [](const ReplyParser& parser) {
        return to_str(name_of(parser.message().finish_reason));
      });
  nb::class_<ReplySyntax>(module, "JsonReplySyntax", nb::is_final())
      .def("__init__", load_with_options<ReplySyntax>)
      .def("start", start);
}

}  // namespace tokload::python
