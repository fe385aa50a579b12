package tokload;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A conversation, and the variables of its template. A value is null, a String, a Number, a
 * Boolean, a Map, a Collection, an array, or the result of {@link #json}. Templates see a Map's
 * keys in the order of its iteration. Each value is copied when it is given. A request is for one
 * thread at a time.
 */
public final class ChatRequest {
  private final List<Object> messages = new ArrayList<>();
  private final Map<String, Object> members = new LinkedHashMap<>();

  public ChatRequest() {
    members.put("messages", messages);
  }

  /** Returns the one value that a JSON text has, such as a list of tools. */
  public static Object json(String text) {
    return Json.oneValue(Objects.requireNonNull(text, "the JSON is null"));
  }

  /** Adds a message that has only text. */
  public ChatRequest addMessage(String role, String content) {
    Map<String, String> message = new LinkedHashMap<>();
    message.put("role", role);
    message.put("content", content);
    return addMessage(message);
  }

  /** Adds a message in OpenAI's shape, which may have "tool_calls" and the like. */
  public ChatRequest addMessage(Map<String, ?> message) {
    messages.add(Json.snapshot(message));
    return this;
  }

  /** Adds a message that is given as JSON text. */
  public ChatRequest addMessageJson(String message) {
    messages.add(json(message));
    return this;
  }

  /** Makes the prompt end with the start of an assistant's turn. */
  public ChatRequest addGenerationPrompt() {
    return set("add_generation_prompt", true);
  }

  /** Sets "tools", "continue_final_message", or any other variable. */
  public ChatRequest set(String name, Object value) {
    if (name.equals("messages")) {
      throw new IllegalArgumentException("give each of the messages to addMessage");
    }
    members.put(name, Json.snapshot(value));
    return this;
  }

  String toJson() {
    return Json.write(members);
  }
}
