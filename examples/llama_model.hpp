// A model for engine.cpp, on libllama alone. It sees only ids: all that is text is tokload's work.
#pragma once

#include <llama-cpp.h>

#include <stdexcept>
#include <tokload/tokload.hpp>
#include <vector>

class LlamaModel {
 public:
  explicit LlamaModel(const char* gguf) {
    ggml_backend_load_all();
    model_.reset(llama_model_load_from_file(gguf, llama_model_default_params()));
    llama_context_params settings = llama_context_default_params();
    settings.n_ctx = settings.n_batch = 4096;
    if (model_) context_.reset(llama_init_from_model(model_.get(), settings));
    if (!context_) throw std::runtime_error("libllama could not load the model");
  }

  void rewind(std::size_t count) {
    llama_memory_seq_rm(llama_get_memory(context_.get()), 0, static_cast<llama_pos>(count), -1);
  }

  tokload::TokenId sample(tokload::Span<const tokload::TokenId> ids) {
    std::vector<llama_token> batch(ids.begin(), ids.end());
    if (batch.size() > llama_n_batch(context_.get()) ||
        llama_decode(context_.get(),
                     llama_batch_get_one(batch.data(), static_cast<int32_t>(batch.size()))) != 0)
      throw std::runtime_error("the conversation does not fit the model's context");
    return llama_sampler_sample(sampler_.get(), context_.get(), -1);
  }

 private:
  llama_model_ptr model_;
  llama_context_ptr context_;
  llama_sampler_ptr sampler_{llama_sampler_init_greedy()};
};
