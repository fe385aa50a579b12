package tokload;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Loads a C++ tokenizer from each kind of source, and returns its address. */
final class Sources {
  private Sources() {}

  static long load(String source, Map<String, String> options) {
    Objects.requireNonNull(source, "the source is null");
    return Native.load(source, Settings.text(options, "pattern", ""),
                       Settings.text(options, "normalizer", ""));
  }

  static long load(Map<String, ? extends ByteBuffer> files, Map<String, String> options) {
    List<Map.Entry<String, ? extends ByteBuffer>> entries = new ArrayList<>(files.entrySet());
    String[] names = new String[entries.size()];
    Object[] contents = new Object[names.length];
    int[] starts = new int[names.length];
    int[] sizes = new int[names.length];
    for (int at = 0; at < names.length; at++) {
      names[at] = Objects.requireNonNull(entries.get(at).getKey(), "a file's name is null");
      ByteBuffer buffer = entries.get(at).getValue().duplicate();
      sizes[at] = buffer.remaining();
      // An empty mapping has no address.
      if (buffer.isDirect() && buffer.hasRemaining()) {
        contents[at] = buffer;
        starts[at] = buffer.position();
      } else if (buffer.hasArray()) {
        contents[at] = buffer.array();
        starts[at] = buffer.arrayOffset() + buffer.position();
      } else {
        byte[] copy = new byte[sizes[at]];
        buffer.get(copy);
        contents[at] = copy;
      }
    }
    String pattern = Settings.text(options, "pattern", "");
    String normalizer = Settings.text(options, "normalizer", "");
    return Native.loadMemory(names, contents, starts, sizes, pattern, normalizer);
  }

  static ByteBuffer readAll(InputStream stream) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    byte[] part = new byte[1 << 16];
    for (int size = stream.read(part); size >= 0; size = stream.read(part)) {
      all.write(part, 0, size);
    }
    return ByteBuffer.wrap(all.toByteArray());
  }
}
