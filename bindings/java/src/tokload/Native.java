package tokload;

import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * The calls of libtokload_jni. A long is an address from {@link Handle#acquire}, and a byte[] that
 * comes back is UTF-8. No argument may be null, nor hold one.
 */
final class Native {
  private static final int FEWEST_CHARS = 512;
  private static final int MOST_CHARS = 8192;
  private static final int SPARE_CHARS = 32;
  private static final ThreadLocal<char[]> CHARS = new ThreadLocal<>();

  static {
    System.loadLibrary("tokload_jni");
  }

  private Native() {}

  static String text(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }

  /** Returns a copy, in which no other thread can put a null after it has been checked. */
  static String[] checkedCopy(String[] texts) {
    String[] copy = texts.clone();
    for (String text : copy) {
      Objects.requireNonNull(text, "a text is null");
    }
    return copy;
  }

  static native void free(long address);

  static native long load(String source, String pattern, String normalizer);

  /** Each of the contents is a byte[] or a direct ByteBuffer. */
  static native long loadMemory(String[] names, Object[] contents, int[] starts, int[] sizes,
                                String pattern, String normalizer);

  /** Returns what the constructor of {@link Facts} reads. */
  static native int[] facts(long tokenizer);

  /** Returns null if no token has the id. */
  static native byte[] spelling(long tokenizer, int id);

  static native int find(long tokenizer, String token);

  /**
   * Returns the ids of a text. Java copies a String out faster than JNI does, which pays from a few
   * hundred characters, so a text of middling length goes through an array that the thread keeps.
   */
  static int[] encode(long tokenizer, String text, boolean addSpecial, boolean parseSpecial) {
    int length = text.length();
    if (length < FEWEST_CHARS || length > MOST_CHARS) {
      return encodeString(tokenizer, text, addSpecial, parseSpecial);
    }
    char[] chars = CHARS.get();
    if (chars == null) {
      chars = new char[MOST_CHARS + SPARE_CHARS];
      CHARS.set(chars);
    }
    text.getChars(0, length, chars, 0);
    return encodeChars(tokenizer, chars, length, addSpecial, parseSpecial);
  }

  private static native int[] encodeString(long tokenizer, String text, boolean addSpecial,
                                           boolean parseSpecial);

  /** May overwrite SPARE_CHARS after the text. */
  private static native int[] encodeChars(long tokenizer, char[] text, int length,
                                          boolean addSpecial, boolean parseSpecial);

  /**
   * Returns what the constructor of {@link Encoding} reads, for each text. There are as many pairs
   * as texts, or none.
   */
  static native int[] encodeTexts(long tokenizer, String[] texts, String[] pairs, int[] settings,
                                  boolean addSpecial, boolean keepOverflow);

  static native int[] encodeWords(long tokenizer, String[] words, int[] settings,
                                  boolean addSpecial, boolean keepOverflow);

  static native byte[] decode(long tokenizer, int[] ids, boolean skipSpecial);

  static native long newStream(long tokenizer, boolean skipSpecial, String[] stopStrings);

  static native void prime(long stream, int[] prompt);

  static native byte[] push(long stream, int id);

  static native byte[] flush(long stream);

  /** Returns the place of the stop string that ended the stream, or -1. */
  static native int stoppedBy(long stream);

  static native long newChat(long tokenizer, String optionsJson);

  static native byte[] renderChat(long chat, String requestJson);

  /** Integer.MAX_VALUE is no limit. */
  static native int[] encodeChat(long chat, String requestJson, int maxTokens);
}
