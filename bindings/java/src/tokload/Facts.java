package tokload;

import java.nio.IntBuffer;

/** What a tokenizer's files say of it. */
final class Facts {
  final int vocabSize;
  final int modelVocabSize;
  final boolean hasChatTemplate;
  /** The most ids that the model takes, or -1. */
  final int modelMaxLength;
  /** That of the truncation in tokenizer.json, or -1. */
  final int truncationLength;
  final int stride;
  final int padToMultipleOf;
  final int[] roleIds = new int[Role.values().length];
  final int[] stopIds;

  /** Reads the fields in the order in which `facts` in natives.cpp writes them. */
  Facts(IntBuffer numbers) {
    vocabSize = numbers.get();
    modelVocabSize = numbers.get();
    hasChatTemplate = numbers.get() != 0;
    modelMaxLength = numbers.get();
    truncationLength = numbers.get();
    stride = numbers.get();
    padToMultipleOf = numbers.get();
    numbers.get(roleIds);
    stopIds = new int[numbers.remaining()];
    numbers.get(stopIds);
  }
}
