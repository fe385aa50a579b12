package tokload;

import java.util.Objects;

/**
 * Decodes a token at a time, and gives whole characters only. It keeps working when its tokenizer
 * is closed. Calls from several threads take turns.
 */
public final class DecodeStream implements AutoCloseable {
  private final Handle handle;
  private final String[] stopStrings;

  /** Makes a stream that keeps special tokens, and has no stop strings. */
  public DecodeStream(HuggingFaceTokenizer tokenizer) {
    this(tokenizer, false);
  }

  /** Text that may start a stop string is held back, and the stream ends at a match. */
  public DecodeStream(HuggingFaceTokenizer tokenizer, boolean skipSpecialTokens,
                      String... stopStrings) {
    this.stopStrings = Native.checkedCopy(stopStrings);
    long address = tokenizer.handle.acquire();
    try {
      handle = new Handle(Native.newStream(address, skipSpecialTokens, this.stopStrings));
    } finally {
      tokenizer.handle.release();
    }
  }

  /** Starts again after a prompt, whose text is not given out. */
  public synchronized void prime(int[] prompt) {
    Objects.requireNonNull(prompt, "the prompt is null");
    long address = handle.acquire();
    try {
      Native.prime(address, prompt);
    } finally {
      handle.release();
    }
  }

  /** Returns the text that the id completes, which may be empty. */
  public synchronized String push(int id) {
    long address = handle.acquire();
    try {
      return Native.text(Native.push(address, id));
    } finally {
      handle.release();
    }
  }

  /** Ends the text, and returns whatever was held back. */
  public synchronized String flush() {
    long address = handle.acquire();
    try {
      return Native.text(Native.flush(address));
    } finally {
      handle.release();
    }
  }

  /** Returns the stop string that ended the stream, or null. Only prime starts it again. */
  public synchronized String getStoppedBy() {
    long address = handle.acquire();
    try {
      int place = Native.stoppedBy(address);
      return place < 0 ? null : stopStrings[place];
    } finally {
      handle.release();
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
