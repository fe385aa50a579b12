package tokload;

/** Tokens as Strings, each made when it is first asked for. */
final class Spellings {
  private final long tokenizer;
  private final int vocabSize;
  /** Needs no lock: threads that race make equal Strings. */
  private volatile String[] known;

  Spellings(long tokenizer, int vocabSize) {
    this.tokenizer = tokenizer;
    this.vocabSize = vocabSize;
  }

  /** Returns null if no token has the id. The caller must have acquired the tokenizer's handle. */
  String get(int id) {
    if (id < 0 || id >= vocabSize) {
      return null;
    }
    String[] strings = known;
    if (strings == null) {
      strings = new String[vocabSize];
      known = strings;
    }
    String spelling = strings[id];
    if (spelling == null) {
      byte[] bytes = Native.spelling(tokenizer, id);
      spelling = bytes == null ? null : Native.text(bytes);
      strings[id] = spelling;
    }
    return spelling;
  }
}
