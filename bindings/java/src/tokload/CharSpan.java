package tokload;

/** A part of a text, in UTF-16 units: {@code text.substring(getStart(), getEnd())}. */
public final class CharSpan {
  private final int start;
  private final int end;

  public CharSpan(int start, int end) {
    this.start = start;
    this.end = end;
  }

  public int getStart() {
    return start;
  }

  public int getEnd() {
    return end;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof CharSpan && start == ((CharSpan) other).start
        && end == ((CharSpan) other).end;
  }

  @Override
  public int hashCode() {
    return 31 * start + end;
  }

  @Override
  public String toString() {
    return "[" + start + ", " + end + ")";
  }
}
