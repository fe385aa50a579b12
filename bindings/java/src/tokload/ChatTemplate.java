package tokload;

import java.util.Map;

/**
 * A chat template, parsed. What users, tools and the assistant wrote stays plain text. It is
 * immutable, safe to share between threads, and keeps working when its tokenizer is closed.
 */
public final class ChatTemplate implements AutoCloseable {
  private final Handle handle;

  public ChatTemplate(HuggingFaceTokenizer tokenizer) {
    this(tokenizer, null);
  }

  /** Takes null, or any of "template_name", "template_text", "trusted_roles", "plain_variables". */
  public ChatTemplate(HuggingFaceTokenizer tokenizer, Map<String, ?> options) {
    String json = options == null ? "{}" : Json.write(options);
    long address = tokenizer.handle.acquire();
    try {
      handle = new Handle(Native.newChat(address, json));
    } finally {
      tokenizer.handle.release();
    }
  }

  /** Returns the ids of the prompt. The template alone supplies BOS and the like. */
  public int[] encode(ChatRequest request) {
    return encode(request, Integer.MAX_VALUE);
  }

  /**
   * Drops the oldest turns until the prompt has at most so many ids. System messages and the last
   * turn are kept; if those are too long, it throws.
   */
  public int[] encode(ChatRequest request, int maxTokens) {
    if (maxTokens < 0) {
      throw new IllegalArgumentException("maxTokens is " + maxTokens);
    }
    String json = request.toJson();
    long address = handle.acquire();
    try {
      return Native.encodeChat(address, json, maxTokens);
    } finally {
      handle.release();
    }
  }

  /** Returns the prompt, to show. To encode this text would let users write special tokens. */
  public String render(ChatRequest request) {
    String json = request.toJson();
    long address = handle.acquire();
    try {
      return Native.text(Native.renderChat(address, json));
    } finally {
      handle.release();
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
