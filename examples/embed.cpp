// Ranks sentences by how near they are in meaning to a query, with ONNX Runtime.
//
//   hf download Xenova/all-MiniLM-L6-v2 config.json tokenizer.json onnx/model.onnx --local-dir M
//   embed M "How long is the crossing?" "Tickets are sold on board." "It takes forty minutes."
//
// The model's vectors are pooled by their mean, as most models of sentence-transformers expect.
#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <numeric>
#include <tokload/tokload.hpp>

using Embedding = std::vector<float>;

static float dot(const Embedding& a, const Embedding& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

/// An embedding of length 1 for each text.
static std::vector<Embedding> embed(const tokload::Tokenizer& tokenizer, Ort::Session& model,
                                    const std::vector<std::string_view>& texts) {
  tokload::TensorOptions options;
  options.max_length = tokenizer.info().sentence_max_length;  // If 0, the model's own length.
  options.parse_special = false;                              // A text cannot forge a separator.
  std::vector<std::int64_t> ids, mask, types;
  const tokload::TensorShape shape =
      tokenizer.encode_tensors(texts, {ids, mask, types}, options).value();

  const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  const auto view = [&](std::vector<std::int64_t>& values) {
    return Ort::Value::CreateTensor(memory, values.data(), values.size(), shape.dimensions().data(),
                                    shape.dimensions().size());
  };
  const Ort::Value inputs[] = {view(ids), view(mask), view(types)};
  const char* const input_names[] = {"input_ids", "attention_mask", "token_type_ids"};
  const char* const output_name = "last_hidden_state";
  // Some models take no type ids.
  const std::size_t input_count = std::min(model.GetInputCount(), std::size(inputs));
  const std::vector<Ort::Value> outputs =
      model.Run(Ort::RunOptions(), input_names, inputs, input_count, &output_name, 1);

  const float* states = outputs[0].GetTensorData<float>();
  const std::size_t width = outputs[0].GetTensorTypeAndShapeInfo().GetElementCount() / shape.size();
  std::vector<Embedding> embeddings(shape.rows, Embedding(width));
  for (std::size_t token = 0; token < shape.size(); ++token) {
    if (mask[token] == 0) continue;
    Embedding& sum = embeddings[token / shape.columns];
    for (std::size_t at = 0; at < width; ++at) sum[at] += states[token * width + at];
  }
  for (Embedding& embedding : embeddings) {
    const float length = std::sqrt(dot(embedding, embedding));
    for (float& value : embedding) value /= length;
  }
  return embeddings;
}

int main(int argc, char** argv) try {
  if (argc < 4) {
    std::fprintf(stderr, "usage: embed FOLDER QUERY SENTENCE...\n");
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  const auto tokenizer = tokload::Tokenizer::load(folder);
  const Ort::Env environment;
  Ort::Session model(environment, (folder / "onnx" / "model.onnx").c_str(), Ort::SessionOptions());

  const std::vector<std::string_view> texts(argv + 2, argv + argc);
  const std::vector<Embedding> embeddings = embed(tokenizer, model, texts);
  std::vector<std::pair<float, std::string>> ranked;
  for (std::size_t at = 1; at < texts.size(); ++at)
    ranked.emplace_back(dot(embeddings[0], embeddings[at]), texts[at]);
  std::sort(ranked.rbegin(), ranked.rend());
  for (const auto& [score, text] : ranked) std::printf("%9.6f  %s\n", double{score}, text.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
