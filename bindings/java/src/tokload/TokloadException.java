package tokload;

/** A failure of the library. The message names the file or the input, and the cause. */
public final class TokloadException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The kinds of failure, in the order of ErrorCode in C++. */
  public enum Code {
    /** A file is absent or cannot be read. */
    IO,
    /** A file is damaged, or is not a tokenizer. */
    MALFORMED,
    /** A sound file uses something that tokload does not implement. */
    UNSUPPORTED,
    /** A file omits something that decides the ids, and an option can supply it. */
    MISSING_FACT,
    /** Input is past a stated limit. */
    LIMIT_EXCEEDED,
    /** An id is out of range, or options contradict. */
    INVALID_ARGUMENT,
    /** A chat template failed, or called raise_exception. */
    TEMPLATE
  }

  private final Code code;

  /** Is called from C++, where the codes start at 1. */
  TokloadException(int code, byte[] message) {
    this(Code.values()[code - 1], Native.text(message));
  }

  TokloadException(Code code, String message) {
    super(message);
    this.code = code;
  }

  public Code getCode() {
    return code;
  }
}
