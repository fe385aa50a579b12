// The heart of a chat server: a client's request in, prompt ids to a model, streamed deltas out.
//
//   example_engine SOURCE                        a scripted model answers one request
//   example_engine SOURCE MODEL.gguf < requests  libllama answers the request on each line
#include <iostream>
#include <tokload/reply.hpp>

#ifdef TOKLOAD_EXAMPLE_WITH_LLAMA
#include "llama_model.hpp"
#endif

using tokload::TokenId;

/// A Model has `rewind(count)`, which keeps so many ids in its cache, and `sample(ids)`, which adds
/// ids to the cache and picks the next.
template <class Model>
class Engine {
 public:
  Engine(const tokload::Tokenizer& tokenizer, Model& model)
      : chat_(tokload::ChatTemplate::load(tokenizer)),
        syntax_(tokload::ReplySyntax::load(tokenizer)),
        encoder_(tokenizer, chat_.encode_options()),
        model_(model) {}

  /// `request` is the body of a call to /v1/chat/completions.
  void answer(std::string request) {
    request.insert(request.find('{') + 1, R"("add_generation_prompt": true, )");
    const tokload::ChatPrompt prompt = chat_.render_json(request).value();
    tokload::ReplyParser parser = syntax_.start_json(request).value();

    // The cache keeps what this prompt shares with the last one and its reply. The model needs at
    // least one new id.
    const std::size_t shared = encoder_.update(prompt.segments()).value();
    const tokload::Span<const TokenId> ids = encoder_.ids();
    const std::size_t kept = std::min(shared, ids.size() - 1);
    model_.rewind(kept);

    // The parser knows the stop ids, and any other end of a turn.
    TokenId id = model_.sample(ids.from(kept));
    for (int count = 1;; ++count) {
      send(parser.push(id).value());
      if (parser.ended() || count == kMostTokens) break;
      encoder_.add_sampled({id});
      id = model_.sample({id});
    }
    send(parser.finish().value());

    std::cout << R"({"message": )" << parser.message().to_json() << R"(, "finish_reason": ")"
              << name_of(parser.message().finish_reason) << R"(", "prompt_tokens": )" << ids.size()
              << R"(, "cached_tokens": )" << kept << "}" << std::endl;
  }

 private:
  static constexpr int kMostTokens = 256;

  static void send(const tokload::ReplyDelta& delta) {
    if (!delta.empty()) std::cout << R"({"delta": )" << delta.to_json() << "}" << std::endl;
  }

  tokload::ChatTemplate chat_;
  tokload::ReplySyntax syntax_;
  tokload::IncrementalEncoder encoder_;
  Model& model_;
};

/// Stands in for a language model.
class ScriptedModel {
 public:
  explicit ScriptedModel(const tokload::Tokenizer& tokenizer) {
    tokload::EncodeOptions options;
    options.add_special = false;
    script_ = tokenizer.encode("The next boat leaves at 10:30.", options);
    script_.push_back(tokenizer.info().roles.eos);
  }

  void rewind(std::size_t /*count*/) { next_ = 0; }
  TokenId sample(tokload::Span<const TokenId> /*ids*/) { return script_.at(next_++); }

 private:
  std::vector<TokenId> script_;
  std::size_t next_ = 0;
};

int main(int argc, char** argv) try {
  const auto tokenizer = tokload::Tokenizer::load(argc > 1 ? argv[1] : "examples/tokenizer");
  if (argc <= 2) {
    ScriptedModel model(tokenizer);
    Engine(tokenizer, model).answer(R"({"messages": [{"role": "user", "content": "When?"}]})");
    return 0;
  }
#ifdef TOKLOAD_EXAMPLE_WITH_LLAMA
  LlamaModel model(argv[2]);
  Engine engine(tokenizer, model);
  for (std::string request; std::getline(std::cin, request);) engine.answer(request);
#else
  throw std::runtime_error("this program was built without libllama");
#endif
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
