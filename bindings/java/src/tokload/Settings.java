package tokload;

import java.util.Locale;
import java.util.Map;

/** DJL's options, checked, and filled in from the tokenizer's files. */
final class Settings {
  /** In both enums "true" stands for the first constant, and "false" for the last. */
  enum Truncation { LONGEST_FIRST, ONLY_FIRST, ONLY_SECOND, DO_NOT_TRUNCATE }

  enum Padding { LONGEST, MAX_LENGTH, DO_NOT_PAD }

  private enum Switch { TRUE, FALSE }

  final boolean addSpecialTokens;
  final boolean withOverflowingTokens;
  final Truncation truncation;
  final Padding padding;
  /** Is -1 if there is none. */
  final int maxLength;
  final int stride;
  final int padToMultipleOf;
  /** Is null if texts keep their case. */
  private final Locale lowerCase;

  Settings(Map<String, String> options, Facts facts) {
    addSpecialTokens = choice(options, "addSpecialTokens", Switch.TRUE) == Switch.TRUE;
    withOverflowingTokens = choice(options, "withOverflowingTokens", Switch.FALSE) == Switch.TRUE;
    truncation = choice(options, "truncation", Truncation.LONGEST_FIRST);
    padding = choice(options, "padding", Padding.LONGEST);
    stride = count(options, "stride", facts.stride);
    padToMultipleOf = count(options, "padToMultipleOf", facts.padToMultipleOf);
    maxLength = settleMaxLength(options, facts);
    lowerCase = lowerCaseLocale(text(options, "doLowerCase", "false"));
  }

  /** Needs truncation, padding and padToMultipleOf to be set. */
  private int settleMaxLength(Map<String, String> options, Facts facts) {
    int cap = count(options, "modelMaxLength", -1);
    int modelLength = cap != -1 ? cap : facts.modelMaxLength;
    int usual = facts.truncationLength != -1 ? facts.truncationLength : modelLength;
    int length = Math.min(count(options, "maxLength", usual), cap != -1 ? cap : Integer.MAX_VALUE);
    if (padding != Padding.MAX_LENGTH) {
      return length;
    }
    if (length == -1) {
      throw new IllegalArgumentException("padding: there is no length to pad to; set maxLength");
    }
    if (truncation == Truncation.DO_NOT_TRUNCATE || padToMultipleOf == 0
        || length % padToMultipleOf == 0) {
      return length;
    }
    // Texts may fill the rows, which are rounded up unless that takes them past the model's length.
    int below = length - length % padToMultipleOf;
    int room = length <= modelLength ? modelLength : Integer.MAX_VALUE;
    return room - below >= padToMultipleOf ? below + padToMultipleOf : below;
  }

  private static Locale lowerCaseLocale(String value) {
    if (value.equalsIgnoreCase("false")) {
      return null;
    }
    if (value.equalsIgnoreCase("true")) {
      return Locale.ROOT;
    }
    Locale locale = Locale.forLanguageTag(value);
    if (locale.getLanguage().isEmpty()) {
      throw new IllegalArgumentException("doLowerCase: \"" + value + "\" is not a language tag");
    }
    return locale;
  }

  /** Returns the fields of Settings in encodings.hpp. */
  int[] toNative() {
    return new int[] {truncation.ordinal(), padding.ordinal(), maxLength, stride, padToMultipleOf};
  }

  String prepare(String text) {
    return lowerCase == null ? text : text.toLowerCase(lowerCase);
  }

  String[] prepare(String[] texts) {
    String[] prepared = Native.checkedCopy(texts);
    for (int at = 0; at < prepared.length; at++) {
      prepared[at] = prepare(prepared[at]);
    }
    return prepared;
  }

  static String text(Map<String, String> options, String key, String otherwise) {
    String value = options == null ? null : options.get(key);
    return value == null ? otherwise : value;
  }

  private static int count(Map<String, String> options, String key, int otherwise) {
    String value = text(options, key, null);
    if (value == null) {
      return otherwise;
    }
    // Options that came through JSON may have become "512.0".
    if (!value.matches("[0-9]+(\\.0)?") || Double.parseDouble(value) > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(key + ": \"" + value + "\" is not a count");
    }
    return (int) Double.parseDouble(value);
  }

  private static <E extends Enum<E>> E choice(Map<String, String> options, String key, E usual) {
    String value = text(options, key, usual.name());
    E[] choices = usual.getDeclaringClass().getEnumConstants();
    if (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")) {
      return choices[value.equalsIgnoreCase("true") ? 0 : choices.length - 1];
    }
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(value)) {
        return choice;
      }
    }
    throw new IllegalArgumentException(key + ": there is no choice \"" + value + "\"");
  }
}
