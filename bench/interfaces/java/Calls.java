import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import tokload.HuggingFaceTokenizer;

/** Nanoseconds a call to encode from Java, on the parts of text that calls.cpp takes. */
final class Calls {
  private static final int TEXT_BYTES = 1 << 20;
  private static final long NANOSECONDS = 1_000_000_000;

  private Calls() {}

  /** Takes a tokenizer's source and a text file. */
  public static void main(String[] arguments) throws IOException {
    byte[] text;
    try (InputStream file = Files.newInputStream(Path.of(arguments[1]))) {
      text = file.readNBytes(TEXT_BYTES);
    }
    try (HuggingFaceTokenizer tokenizer = HuggingFaceTokenizer.newInstance(arguments[0])) {
      for (int size : new int[] {4096, 50}) {
        measure("Java encodeIds", text, size, part -> tokenizer.encodeIds(part).length);
      }
    }
  }

  private static List<String> cut(byte[] text, int size) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (text.length - start > size + 4) {
      int end = start + size;
      while ((text[end] & 0xC0) == 0x80) {
        end++;
      }
      parts.add(new String(text, start, end - start, StandardCharsets.UTF_8));
      start = end;
    }
    return parts;
  }

  /** Prints the best round, of enough for the JIT compiler to finish, and the ids in one. */
  private static void measure(String name, byte[] text, int size, ToIntFunction<String> encode) {
    List<String> parts = cut(text, size);
    long best = Long.MAX_VALUE;
    long ids = 0;
    for (long spent = 0; spent < NANOSECONDS;) {
      long start = System.nanoTime();
      ids = 0;
      for (String part : parts) {
        ids += encode.applyAsInt(part);
      }
      long round = System.nanoTime() - start;
      best = Math.min(best, round);
      spent += round;
    }
    System.out.printf("%-18s %4d bytes %8d ns %8d ids%n", name, size, best / parts.size(), ids);
  }
}
