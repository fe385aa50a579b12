package tokload;

import java.nio.IntBuffer;

/** Ids, with one entry of each other array for each. It outlives its tokenizer. */
public final class Encoding {
  private final boolean exceedMaxLength;
  private final long[] ids;
  private final long[] typeIds;
  private final long[] wordIds;
  private final long[] sequenceIds;
  private final long[] attentionMask;
  private final long[] specialTokenMask;
  private final String[] tokens;
  private final CharSpan[] charTokenSpans;
  private final Encoding[] overflowing;

  /** Reads the next encoding that PackedEncodings in encodings.hpp wrote. */
  Encoding(IntBuffer packed, Spellings spellings) {
    int length = packed.get();
    exceedMaxLength = packed.get() != 0;
    ids = readArray(packed, length);
    typeIds = readArray(packed, length);
    wordIds = readArray(packed, length);
    sequenceIds = readArray(packed, length);
    attentionMask = readArray(packed, length);
    specialTokenMask = readArray(packed, length);
    tokens = new String[length];
    charTokenSpans = new CharSpan[length];
    for (int at = 0; at < length; at++) {
      tokens[at] = spellings.get((int) ids[at]);
      CharSpan span = new CharSpan(packed.get(), packed.get());
      charTokenSpans[at] = sequenceIds[at] < 0 ? null : span;
    }
    overflowing = new Encoding[packed.get()];
    for (int at = 0; at < overflowing.length; at++) {
      overflowing[at] = new Encoding(packed, spellings);
    }
  }

  private static long[] readArray(IntBuffer packed, int length) {
    long[] array = new long[length];
    for (int at = 0; at < length; at++) {
      array[at] = packed.get();
    }
    return array;
  }

  public long[] getIds() {
    return ids;
  }

  public long[] getTypeIds() {
    return typeIds;
  }

  /** Returns each token as the vocabulary writes it, such as "##ing". */
  public String[] getTokens() {
    return tokens;
  }

  /** Returns which word of its text each token belongs to; -1 for framing and padding. */
  public long[] getWordIds() {
    return wordIds;
  }

  /** Returns which text of a pair each token belongs to; -1 for framing and padding. */
  public long[] getSequenceIds() {
    return sequenceIds;
  }

  public long[] getAttentionMask() {
    return attentionMask;
  }

  /** Returns 1 for framing and padding, and 0 for the text's own tokens. */
  public long[] getSpecialTokenMask() {
    return specialTokenMask;
  }

  /** Returns where each token came from; null for framing and padding. */
  public CharSpan[] getCharTokenSpans() {
    return charTokenSpans;
  }

  /** Returns whether truncation cut anything off. */
  public boolean exceedMaxLength() {
    return exceedMaxLength;
  }

  /** Returns the windows that truncation cut off, if they were asked for. */
  public Encoding[] getOverflowing() {
    return overflowing;
  }
}
