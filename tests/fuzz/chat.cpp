// The target for chat templates.
#include <random>

#include "exercise.hpp"
#include "fuzz/targets.hpp"
#include "tokload/detail/chat/prompt_encoder.hpp"
#include "tokload/tokload.hpp"

namespace fuzz {

/// The parts are a template and a request. The request is rendered with the usual budgets, and then
/// with each one lowered to a value that the input's hash picks.
void chat_template(std::string_view input) {
  using namespace tokload;
  using detail::chat::Budget;
  using detail::chat::Renderer;
  static const Tokenizer tokenizer = Tokenizer::load(TOKLOAD_FIXTURES "/chat/tokenizer");
  const auto [text, request] = first_part(input);
  ChatOptions options;
  options.template_text = std::string(text);
  const Result<Renderer> renderer =
      Renderer::create(detail::chat::facts_of(tokenizer, options), options);
  if (!renderer) return require(testing::is_presentable(renderer.error()), renderer.error().what());
  const Result<ChatPrompt> prompt = renderer->render(request);

  const bool reads_clock = text.find("strftime_now") != text.npos;
  std::mt19937_64 random(std::hash<std::string_view>()(input));
  const std::pair<std::size_t Budget::*, unsigned> kMostBits[] = {
      {&Budget::steps, 12}, {&Budget::memory, 16}, {&Budget::text, 9}, {&Budget::depth, 5}};
  for (const auto& [which, most_bits] : kMostBits) {
    const std::size_t bound = std::size_t{1} << (most_bits - random() % 4);
    Budget budget;
    budget.*which = static_cast<std::size_t>(random()) % bound;
    const Result<ChatPrompt> tight = renderer->render(request, budget);
    if (reads_clock || (!tight && tight.error().code() == ErrorCode::LimitExceeded)) continue;
    require(
        tight ? prompt && tight->text == prompt->text && tight->plain == prompt->plain : !prompt,
        "a budget changed the outcome, and was not reported");
  }

  if (!prompt) return;
  EncodeOptions bare;
  bare.add_special = false;
  const detail::chat::PromptEncoder encoder(*renderer,
                                            detail::Access::pipeline(tokenizer).encoder(), bare);
  const ChatFullOptions fitting{static_cast<std::size_t>(random() % 256), true};
  if (const Result<ChatEncoding> fitted = encoder.encode_full(request, fitting)) {
    require(fitted->assistant_mask.size() == fitted->ids.size() &&
                fitted->ids.size() <= fitting.max_tokens,
            "a fitted prompt is too long, or its mask has another length");
  }
  std::uint32_t end = 0;
  for (const Offset plain : prompt->plain) {
    require(plain.begin >= end && plain.begin < plain.end && plain.end <= prompt->text.size(),
            "the plain parts of a prompt are out of order");
    end = plain.end + 1;
  }
}

}  // namespace fuzz
