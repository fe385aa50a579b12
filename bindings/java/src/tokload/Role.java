package tokload;

/** The jobs that a token can have, in the order of kRoleNames in C++. */
public enum Role {
  BOS,
  EOS,
  /** The end of a turn. */
  EOT,
  UNK,
  SEP,
  PAD,
  CLS,
  MASK,
  NEWLINE,
  FIM_PREFIX,
  FIM_SUFFIX,
  FIM_MIDDLE,
  FIM_PAD,
  FIM_REPO,
  FIM_SEPARATOR
}
