package tokload;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Map;

/** Writes Java values as JSON, in which chat requests cross to C++. The JDK has no such writer. */
final class Json {
  /** Beyond what C++ accepts, and well short of the stack's end. */
  private static final int DEEPEST = 128;

  /** A value that is JSON already. */
  static final class Text {
    final String json;

    private Text(String json) {
      this.json = json;
    }
  }

  private final StringBuilder out = new StringBuilder();

  private Json() {}

  /** Returns a value as it is now, so that later changes to it do not show. */
  static Text snapshot(Object value) {
    return new Text(write(value));
  }

  /**
   * Refuses a text that could be read as part of what is put around it, and so add or replace a
   * message or a variable. C++ checks the rest of the syntax.
   */
  static Text oneValue(String json) {
    int depth = 0;
    boolean inString = false;
    boolean inBounds = !json.trim().isEmpty();
    for (int at = 0; at < json.length() && inBounds; at++) {
      char unit = json.charAt(at);
      if (unit == '"') {
        inString = !inString;
      } else if (inString) {
        at += unit == '\\' ? 1 : 0;
      } else if (unit == '[' || unit == '{') {
        depth++;
      } else if (unit == ']' || unit == '}') {
        inBounds = --depth >= 0;
      } else if (unit == ',') {
        inBounds = depth > 0;
      }
    }
    if (!inBounds || inString || depth != 0) {
      throw new IllegalArgumentException("the text is not one JSON value");
    }
    return new Text(json);
  }

  static String write(Object value) {
    Json json = new Json();
    json.append(value, 0);
    return json.out.toString();
  }

  private void append(Object value, int depth) {
    if (depth > DEEPEST) {
      throw new IllegalArgumentException("a value holds itself, or is nested too deeply");
    } else if (value == null || value instanceof Boolean || value instanceof Number) {
      out.append(value);
    } else if (value instanceof CharSequence) {
      appendString(value.toString());
    } else if (value instanceof Text) {
      out.append(((Text) value).json);
    } else if (value instanceof Map) {
      appendObject((Map<?, ?>) value, depth + 1);
    } else if (value instanceof Collection) {
      appendArray(((Collection<?>) value).toArray(), depth + 1);
    } else if (value.getClass().isArray()) {
      appendArray(value, depth + 1);
    } else {
      throw new IllegalArgumentException("JSON cannot hold a " + value.getClass().getName());
    }
  }

  private void appendObject(Map<?, ?> members, int depth) {
    out.append('{');
    String separator = "";
    for (Map.Entry<?, ?> member : members.entrySet()) {
      out.append(separator);
      appendString(member.getKey().toString());
      out.append(':');
      append(member.getValue(), depth);
      separator = ",";
    }
    out.append('}');
  }

  private void appendArray(Object array, int depth) {
    out.append('[');
    for (int at = 0; at < Array.getLength(array); at++) {
      out.append(at == 0 ? "" : ",");
      append(Array.get(array, at), depth);
    }
    out.append(']');
  }

  private void appendString(String text) {
    out.append('"');
    int written = 0;
    for (int at = 0; at < text.length(); at++) {
      char unit = text.charAt(at);
      if (unit < ' ' || unit == '"' || unit == '\\') {
        out.append(text, written, at).append(unit < 0x10 ? "\\u000" : "\\u00");
        out.append(Integer.toHexString(unit));
        written = at + 1;
      }
    }
    out.append(text, written, text.length()).append('"');
  }
}
