/* tokload's C interface, in C99. Link libtokload, or define TOKLOAD_IMPLEMENTATION before this
 * header in one C++ file. The C++ headers in api/ say more about each option and field.
 *
 * Rules for all calls:
 * - A call that can fail returns a status, and tokload_last_error() then says why. Nothing throws.
 * - A call that fills a buffer of `capacity` elements reports the size of the whole result. If that
 *   is more, it writes what fits and returns TOKLOAD_SHORT_BUFFER. To count, pass a capacity of 0.
 * - Text is UTF-8. Where it comes with a size it needs no terminator, and is given none.
 * - Options may be NULL. Otherwise zero them and set `size`: zero is each field's default.
 *       tokload_decode_options options = {.size = sizeof options, .skip_special = true};
 * - Any other pointer may be NULL only if its size is 0. No call keeps the caller's memory.
 * - Threads may share a handle that calls take as const. Each handle is freed by its own _free,
 *   in any order; freeing NULL does nothing. A view lasts as long as the handle that gave it.
 *
 * How structs grow, so that a compiled program keeps working with a later library:
 * - Options get new fields at their end. They have no padding, so `size` tells which are there.
 * - A struct that the library fills in keeps its size: new fields take the place of its `reserved`.
 *   Only those that callers never allocate grow at their end: tokload_info, tokload_prompt,
 *   tokload_findings and tokload_written.
 * - Any other struct never changes. What is new about it comes as an option or a call.
 */
#ifndef TOKLOAD_H
#define TOKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef TOKLOAD_API
#if defined(__GNUC__) && !defined(_WIN32)
#define TOKLOAD_API __attribute__((visibility("default")))
#else
#define TOKLOAD_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tokload_status {
  TOKLOAD_OK = 0,
  TOKLOAD_IO = 1,               /* A file is absent or cannot be read or written. */
  TOKLOAD_MALFORMED = 2,        /* A file is damaged, or is not a tokenizer. */
  TOKLOAD_UNSUPPORTED = 3,      /* A sound file uses something that tokload does not implement. */
  TOKLOAD_MISSING_FACT = 4,     /* A file omits something that tokload_load_options can supply. */
  TOKLOAD_LIMIT_EXCEEDED = 5,   /* Input is past a stated limit. */
  TOKLOAD_INVALID_ARGUMENT = 6, /* An id is out of range, a pointer is NULL, options contradict. */
  TOKLOAD_TEMPLATE = 7,         /* A chat template failed, or called raise_exception. */
  TOKLOAD_SHORT_BUFFER = 100,
  TOKLOAD_OUT_OF_MEMORY = 101,
  TOKLOAD_SYSTEM = 102 /* The system refused something else, such as a thread. */
} tokload_status;

/* Why this thread's last failed call failed. Lasts until its next failure. */
TOKLOAD_API const char* tokload_last_error(void);
TOKLOAD_API const char* tokload_version(void);
/* Frees the scratch space that this thread keeps between calls, as its end would. */
TOKLOAD_API void tokload_release_thread_memory(void);

/* true or false, in options. A bool would leave padding, in which `size` cannot see a new field. */
typedef size_t tokload_flag;

typedef int32_t tokload_id;
enum { TOKLOAD_NO_TOKEN = -1 };

typedef struct tokload_text {
  const char* data;
  size_t size;
} tokload_text;

typedef struct tokload_ids {
  const tokload_id* data;
  size_t size;
} tokload_ids;

/* What positions in a text count: the values of an option called `offset_unit`. */
enum { TOKLOAD_BYTES, TOKLOAD_CODE_POINTS, TOKLOAD_UTF16 };

/* ---- Loading ---- */

typedef struct tokload_tokenizer tokload_tokenizer;

typedef struct tokload_special_token {
  tokload_text content;
  tokload_id id; /* TOKLOAD_NO_TOKEN keeps the id that the content has, or takes the next. */
} tokload_special_token;

/* Facts that some sources leave out. */
typedef struct tokload_load_options {
  size_t size;
  const char* pattern;    /* A GGUF `pre` name such as "gpt-2", or a regular expression. */
  const char* normalizer; /* "none", "nfc", "nfd", "nfkc" or "nfkd". */
  const tokload_special_token* special_tokens;
  size_t special_token_count;
  tokload_flag borrow_bytes; /* Use a compiled file in place: aligned to 8, outliving handles. */
  size_t model_vocab_size;
  tokload_flag map_files; /* Do not read them. Nothing may overwrite one that is in use. */
} tokload_load_options;

typedef struct tokload_file {
  const char* name; /* Matters where it would in a folder. May be NULL for a file alone. */
  const void* data;
  size_t size;
} tokload_file;

/* Loads a file of any supported format, a folder that holds one, or a model that is on this machine
 * by its Hugging Face id or its Ollama name. */
TOKLOAD_API tokload_status tokload_load(const char* path, const tokload_load_options* options,
                                        tokload_tokenizer** tokenizer);
/* Loads files in memory, as if they were a folder. */
TOKLOAD_API tokload_status tokload_load_memory(const tokload_file* files, size_t count,
                                               const tokload_load_options* options,
                                               tokload_tokenizer** tokenizer);
TOKLOAD_API void tokload_free(tokload_tokenizer* tokenizer);

/* ---- Encoding ---- */

/* Calls task(work, 0) to task(work, count - 1), on any threads, and returns when all have. */
typedef void (*tokload_executor)(void* context, size_t count, void (*task)(void* work, size_t at),
                                 void* work);

#define TOKLOAD_ALL_CORES SIZE_MAX

/* Threads that last from call to call, and sleep in between. Any number of calls may use a pool at
 * once. The child of a fork() may use and free it, but then does all the work itself. */
typedef struct tokload_pool tokload_pool;

/* `threads` counts the calling thread, which takes part, and may be TOKLOAD_ALL_CORES. */
TOKLOAD_API tokload_status tokload_pool_new(size_t threads, tokload_pool** pool);
TOKLOAD_API void tokload_pool_free(tokload_pool* pool);

typedef struct tokload_encode_options {
  size_t size;
  tokload_flag no_add_special;   /* Leave out BOS, EOS and the like. */
  tokload_flag no_parse_special; /* Read special tokens as ordinary text. */
  tokload_flag continues;        /* The text carries on from an earlier one: no prefix space. */
  size_t max_tokens;             /* Unless 0, give only the first so many ids, and stop early. */
  size_t threads;                /* For a batch or a large text. 0 and 1 start none. */
  tokload_executor executor;     /* Runs that work in place of `threads` or `pool`. */
  void* executor_context;
  tokload_text markup; /* A chat template of your own, whose tokens plain text must not match. */
  /* For models that translate or transcribe. What is left empty is as the model's config says. */
  tokload_text language, task; /* One of tokload_info's languages, and of its tasks. */
  tokload_flag target;         /* The text is a translation, and not what is to be translated. */
  tokload_flag timestamps;     /* Do not ask for a transcript without them. */
  const tokload_pool* pool;    /* Runs the work in place of `threads`. */
} tokload_encode_options;

/* A part of a text. Unless it is trusted, it cannot become a special token or chat markup. */
typedef struct tokload_segment {
  tokload_text text;
  bool trusted;
} tokload_segment;

/* On one thread, once its scratch space has grown to the text, allocates only when the tokenizer's
 * cache of words fills up. */
TOKLOAD_API tokload_status tokload_encode(const tokload_tokenizer* tokenizer, const char* text,
                                          size_t size, const tokload_encode_options* options,
                                          tokload_id* ids, size_t capacity, size_t* id_count);
/* Reads the segments as one text. */
TOKLOAD_API tokload_status tokload_encode_segments(const tokload_tokenizer* tokenizer,
                                                   const tokload_segment* segments, size_t count,
                                                   const tokload_encode_options* options,
                                                   tokload_id* ids, size_t capacity,
                                                   size_t* id_count);
/* Writes the ids of `count` texts end to end: those of text i end at ids[ends[i]], so the last of
 * `ends` is the capacity needed. Allocates as tokload_encode does. */
TOKLOAD_API tokload_status tokload_encode_batch(const tokload_tokenizer* tokenizer,
                                                const tokload_text* texts, size_t count,
                                                const tokload_encode_options* options,
                                                tokload_id* ids, size_t capacity, size_t* ends);
/* The last position at which `text` can be cut, whatever follows it: the part before, and the rest
 * with `continues`, encode to the ids of the whole. 0 if there is none. */
TOKLOAD_API tokload_status tokload_last_safe_cut(const tokload_tokenizer* tokenizer,
                                                 const char* text, size_t size, size_t* cut);

/* ---- Offsets, pairs, truncation and padding ---- */

typedef struct tokload_encodings tokload_encodings;

enum { TOKLOAD_LONGEST_FIRST, TOKLOAD_ONLY_FIRST, TOKLOAD_ONLY_SECOND };

typedef struct tokload_truncation {
  size_t max_length; /* Special tokens included. */
  size_t stride;     /* Tokens that each overflowing window repeats. */
  int32_t strategy;  /* TOKLOAD_LONGEST_FIRST or the like. */
  bool left;
} tokload_truncation;

typedef struct tokload_padding {
  size_t length; /* 0 pads to the longest of the batch. */
  size_t multiple_of;
  bool left;
  bool has_id; /* Pad with `id`, and not with the tokenizer's pad token. */
  tokload_id id;
  uint32_t type_id;
} tokload_padding;

typedef struct tokload_full_options {
  size_t size;
  tokload_flag keep_overflow; /* Give what truncation cuts off, as further windows. */
  const tokload_encode_options* encode;
  const tokload_truncation* truncation;
  const tokload_padding* padding;
  size_t offset_unit; /* TOKLOAD_BYTES or the like. */
} tokload_full_options;

/* One text, or two that a model reads together. */
typedef struct tokload_input {
  tokload_text first, second;
  bool is_pair;
} tokload_input;

/* A text that is already cut into words. Each is encoded as a text of its own, its tokens have its
 * index as their word id, and their offsets count from its start. */
typedef struct tokload_words {
  const tokload_text* data;
  size_t size;
} tokload_words;

typedef struct tokload_word_input {
  tokload_words first, second;
  bool is_pair;
} tokload_word_input;

/* A part of a text, from `begin` up to `end`: in bytes, unless another unit is asked for. */
typedef struct tokload_offset {
  uint32_t begin, end;
} tokload_offset;

/* Arrays of `length` elements each. */
typedef struct tokload_encoding {
  size_t length;
  const tokload_id* ids;
  const tokload_offset* offsets; /* {0, 0} for framing and padding. */
  const int32_t* word_ids;       /* -1 for framing and padding. */
  const int8_t* sequence_ids;    /* Which text of a pair; -1 likewise. */
  const uint32_t* type_ids;
  const uint8_t* attention_mask;
  const uint8_t* special_tokens_mask;
  size_t window_count; /* Of this input: 1, and any that overflowed. */
  size_t reserved[4];
} tokload_encoding;

TOKLOAD_API tokload_status tokload_encode_full(const tokload_tokenizer* tokenizer,
                                               const tokload_input* inputs, size_t count,
                                               const tokload_full_options* options,
                                               tokload_encodings** encodings);
TOKLOAD_API tokload_status tokload_encode_full_words(const tokload_tokenizer* tokenizer,
                                                     const tokload_word_input* inputs, size_t count,
                                                     const tokload_full_options* options,
                                                     tokload_encodings** encodings);
/* Window 0 is the input's encoding; later ones are what truncation cut off. */
TOKLOAD_API tokload_status tokload_encodings_get(const tokload_encodings* encodings, size_t input,
                                                 size_t window, tokload_encoding* encoding);
TOKLOAD_API void tokload_encodings_free(tokload_encodings* encodings);

/* ---- Tensors: a batch as a model takes it ---- */

/* That of every tensor of a batch: a row for each input, one after the other with no gaps. */
typedef struct tokload_shape {
  size_t rows, columns;
} tokload_shape;

/* The caller's memory for one tensor. If it is all zero, the tensor is not worked out. */
typedef struct tokload_tensor {
  void* data;
  size_t bytes;
  /* If set, it is called once the shape is known, and returns the memory in place of `data`. NULL
   * gives TOKLOAD_OUT_OF_MEMORY. */
  void* (*allocate)(void* context, tokload_shape shape);
  void* context;
} tokload_tensor;

/* Is set up like options, and grows like them. */
typedef struct tokload_tensors {
  size_t size;
  size_t element_size; /* sizeof(int32_t) or sizeof(int64_t). */
  tokload_tensor ids, attention_mask, type_ids;
  tokload_tensor word_ids;                   /* -1 for framing and padding. */
  tokload_tensor offset_begins, offset_ends; /* 0 for framing and padding. */
} tokload_tensors;

#define TOKLOAD_NO_LIMIT SIZE_MAX
enum { TOKLOAD_MODEL_SIDE, TOKLOAD_RIGHT, TOKLOAD_LEFT };

typedef struct tokload_tensor_options {
  size_t size;
  const tokload_encode_options* encode; /* Its `max_tokens` is refused. */
  size_t max_length;              /* Framing included. 0 is the model's; or TOKLOAD_NO_LIMIT. */
  size_t truncation;              /* TOKLOAD_LONGEST_FIRST or the like. */
  tokload_flag pad_to_max_length; /* And not just to the longest row. */
  size_t pad_to_multiple_of;      /* Must divide the maximum length. */
  const tokload_id* pad_id;       /* In place of the tokenizer's pad token. */
  size_t truncation_side, padding_side; /* TOKLOAD_MODEL_SIDE or the like. */
  size_t offset_unit;                   /* TOKLOAD_BYTES or the like. */
} tokload_tensor_options;

/* Makes a row of each input, cut to the model's length with its framing kept, and padded to the
 * longest. Room for `count` rows of the maximum length is always enough. With too little, it gives
 * the shape and TOKLOAD_SHORT_BUFFER, and writes nothing. */
TOKLOAD_API tokload_status tokload_encode_tensors(const tokload_tokenizer* tokenizer,
                                                  const tokload_input* inputs, size_t count,
                                                  const tokload_tensor_options* options,
                                                  const tokload_tensors* tensors,
                                                  tokload_shape* shape);
TOKLOAD_API tokload_status tokload_encode_tensors_words(
    const tokload_tokenizer* tokenizer, const tokload_word_input* inputs, size_t count,
    const tokload_tensor_options* options, const tokload_tensors* tensors, tokload_shape* shape);

/* ---- Cutting a document into chunks that a model can take ---- */

typedef struct tokload_chunk_options {
  size_t size;
  size_t max_tokens;  /* The budget, framing included. 0 is the model's own length. */
  size_t overlap;     /* The most tokens that a chunk repeats of the one before it. */
  size_t offset_unit; /* TOKLOAD_BYTES or the like. */
  const tokload_encode_options* encode; /* How each chunk will be encoded. */
} tokload_chunk_options;

typedef struct tokload_chunk {
  size_t begin, end;
  size_t token_count; /* What it has when it is encoded alone, framing included. */
} tokload_chunk;

/* Gives ranges that cover the text, in order, and end at paragraphs, sentences or words. */
TOKLOAD_API tokload_status tokload_chunk_text(const tokload_tokenizer* tokenizer, const char* text,
                                              size_t size, const tokload_chunk_options* options,
                                              tokload_chunk* chunks, size_t capacity,
                                              size_t* chunk_count);

/* ---- Encoding a text that grows or changes near its end ---- */

typedef struct tokload_incremental tokload_incremental;

TOKLOAD_API tokload_status tokload_incremental_new(const tokload_tokenizer* tokenizer,
                                                   const tokload_encode_options* options,
                                                   tokload_incremental** encoder);
TOKLOAD_API tokload_status tokload_incremental_copy(const tokload_incremental* encoder,
                                                    tokload_incremental** copy);
/* Takes the whole new text. Gives a view of all its ids, which lasts until the next update, and how
 * many leading ones are the same as before: the part of a KV cache that still holds. */
TOKLOAD_API tokload_status tokload_incremental_update(tokload_incremental* encoder,
                                                      const tokload_segment* segments, size_t count,
                                                      tokload_ids* ids, size_t* kept);
/* The same for one text, which is read as tokload_encode reads it. */
TOKLOAD_API tokload_status tokload_incremental_update_text(tokload_incremental* encoder,
                                                           const char* text, size_t size,
                                                           tokload_ids* ids, size_t* kept);
/* Notes ids that the model sampled and took into its cache since the last update. The next update
 * counts those too in `kept`, as far as the new text encodes to them. */
TOKLOAD_API tokload_status tokload_incremental_add_sampled(tokload_incremental* encoder,
                                                           const tokload_id* ids, size_t count);
TOKLOAD_API void tokload_incremental_free(tokload_incremental* encoder);

/* ---- Decoding ---- */

typedef struct tokload_decode_options {
  size_t size;
  tokload_flag skip_special;
  tokload_flag clean_up_spaces; /* transformers' tidying: "do n't ." becomes "don't." */
  tokload_flag raw_bytes;       /* Leave bytes that are not UTF-8 in place of U+FFFD. */
  tokload_flag continues;       /* The ids carry on from earlier ones: keep a leading space. */
  tokload_flag timestamps;      /* Write a transcript's timestamps, such as "<|1.20|>". */
} tokload_decode_options;

TOKLOAD_API tokload_status tokload_decode(const tokload_tokenizer* tokenizer, const tokload_id* ids,
                                          size_t count, const tokload_decode_options* options,
                                          char* text, size_t capacity, size_t* size);
/* The reverse of tokload_encode_batch: sequence i ends at ids[id_ends[i]], and its text at
 * text[ends[i]]. */
TOKLOAD_API tokload_status tokload_decode_batch(const tokload_tokenizer* tokenizer,
                                                const tokload_id* ids, const size_t* id_ends,
                                                size_t count, const tokload_decode_options* options,
                                                char* text, size_t capacity, size_t* ends);

/* ---- Decoding a token at a time, in whole characters ---- */

typedef struct tokload_stream tokload_stream;

typedef struct tokload_stream_options {
  size_t size;
  tokload_flag skip_special;
  const tokload_text* stop_strings; /* What may start one is held back; a match ends the stream. */
  size_t stop_string_count;
  tokload_flag timestamps;      /* As in tokload_decode_options. */
  tokload_flag clean_up_spaces; /* Likewise. Stop strings see the result. */
} tokload_stream_options;

typedef struct tokload_piece {
  tokload_text text;    /* May be empty. Lasts until the stream's next call. */
  ptrdiff_t stopped_by; /* Which stop string has ended the stream, or -1. */
  size_t reserved[2];
} tokload_piece;

TOKLOAD_API tokload_status tokload_stream_new(const tokload_tokenizer* tokenizer,
                                              const tokload_stream_options* options,
                                              tokload_stream** stream);
TOKLOAD_API tokload_status tokload_stream_copy(const tokload_stream* stream, tokload_stream** copy);
/* Starts again after a prompt, whose text is not given out. */
TOKLOAD_API tokload_status tokload_stream_prime(tokload_stream* stream, const tokload_id* ids,
                                                size_t count);
/* Gives the text that `id` completes. After TOKLOAD_OUT_OF_MEMORY, prime the stream again. */
TOKLOAD_API tokload_status tokload_stream_push(tokload_stream* stream, tokload_id id,
                                               tokload_piece* piece);
/* Ends the text, and gives whatever was held back. */
TOKLOAD_API tokload_status tokload_stream_flush(tokload_stream* stream, tokload_piece* piece);
TOKLOAD_API void tokload_stream_free(tokload_stream* stream);

/* ---- The vocabulary ---- */

/* From NORMAL to BYTE, the values that SentencePiece and GGUF store. */
typedef enum tokload_kind {
  TOKLOAD_KIND_HOLE, /* No token has this id. */
  TOKLOAD_KIND_NORMAL,
  TOKLOAD_KIND_UNKNOWN,
  TOKLOAD_KIND_CONTROL,
  TOKLOAD_KIND_USER_DEFINED,
  TOKLOAD_KIND_UNUSED,
  TOKLOAD_KIND_BYTE
} tokload_kind;

typedef struct tokload_token {
  tokload_text spelling; /* As the vocabulary writes it, such as "##ing" or "<0x0A>". */
  tokload_text bytes;    /* What it adds in the middle of a text; maybe part of a character. */
  double score;
  tokload_kind kind;
  uint32_t reserved[5];
} tokload_token;

/* Id i has bytes from offsets[i] up to offsets[i + 1], for i below `count`. */
typedef struct tokload_byte_table {
  const char* bytes;
  const uint32_t* offsets;
  size_t count;
  size_t reserved[2];
} tokload_byte_table;

TOKLOAD_API tokload_status tokload_get_token(const tokload_tokenizer* tokenizer, tokload_id id,
                                             tokload_token* token);
TOKLOAD_API tokload_status tokload_get_byte_table(const tokload_tokenizer* tokenizer,
                                                  tokload_byte_table* table);
/* These give TOKLOAD_NO_TOKEN if there is none. */
TOKLOAD_API tokload_status tokload_find(const tokload_tokenizer* tokenizer, const char* spelling,
                                        size_t size, tokload_id* id);
TOKLOAD_API tokload_status tokload_find_bytes(const tokload_tokenizer* tokenizer, const char* bytes,
                                              size_t size, tokload_id* id);
/* The tokens, special ones aside, whose bytes start with `prefix`, in the order of their bytes. */
TOKLOAD_API tokload_status tokload_tokens_starting_with(const tokload_tokenizer* tokenizer,
                                                        const char* prefix, size_t size,
                                                        tokload_ids* ids);

/* ---- What was loaded ---- */

/* TOKLOAD_NO_TOKEN where there is none, and in `reserved`. */
typedef struct tokload_roles {
  tokload_id bos, eos, eot, unk, sep, pad, cls, mask, newline;
  tokload_id fim_prefix, fim_suffix, fim_middle, fim_pad, fim_repo, fim_separator;
  tokload_id reserved[17];
} tokload_roles;

typedef struct tokload_added_token {
  tokload_text content;
  tokload_id id;
  bool special, normalized, single_word, lstrip, rstrip;
  uint8_t reserved[15];
} tokload_added_token;

typedef struct tokload_chat_source {
  const char* name; /* "default" for the only or the unnamed one. */
  tokload_text text;
  size_t reserved[2];
} tokload_chat_source;

typedef struct tokload_named_token {
  const char* name;
  tokload_id id;
  uint32_t reserved[3];
} tokload_named_token;

typedef struct tokload_named_tokens {
  const tokload_named_token* data;
  size_t size;
} tokload_named_tokens;

typedef struct tokload_origin {
  const char* fact;   /* As `tokload inspect --json` names it, or the setting's own name. */
  const char* source; /* A file, or a family such as "the BERT family". */
} tokload_origin;

typedef struct tokload_info {
  const char* format;   /* "tokenizer.json", "sentencepiece", "gguf", "tiktoken" and so on. */
  const char* model;    /* "BPE", "Unigram", "WordPiece", "WordLevel" or "SPM". */
  const char* spelling; /* "raw", "byte-level" or "byte-fallback". */

  size_t vocab_size;       /* The highest id + 1. */
  size_t model_vocab_size; /* The rows that the model declares, or else vocab_size. */
  size_t longest_token;    /* In bytes of its spelling. */

  tokload_roles roles;
  tokload_ids stop_ids;               /* Sorted. */
  tokload_ids prefix_ids, suffix_ids; /* What goes around one text. */
  size_t pair_special_count;          /* How many ids are added to a pair. */
  bool adds_bos, adds_eos, adds_sep, adds_prefix_space, strips_prefix_space;
  bool clean_up_spaces; /* The config asks for the option of this name. */
  uint8_t reserved[10];

  /* As the file stores them, or NULL. They apply only when passed in tokload_full_options. */
  const tokload_truncation* truncation;
  const tokload_padding* padding;

  const tokload_added_token* added_tokens;
  size_t added_token_count;
  const tokload_chat_source* chat_templates;
  size_t chat_template_count;
  const char* const* files; /* The one that defines the pipeline, then the others read. */
  size_t file_count;
  const char* const* notes; /* What was inferred or passed over, and on what evidence. */
  size_t note_count;

  const char* family;         /* Whose habits fill in what the files leave open; or empty. */
  size_t max_length;          /* The most ids that the model takes; 0 if no file says. */
  size_t sentence_max_length; /* The limit of sentence-transformers; 0 if it sets none. */
  tokload_flag pads_left, truncates_left;
  tokload_flag splits_special;       /* Special tokens match only in trusted segments. */
  tokload_named_tokens named_tokens; /* Such as "image_token". */
  tokload_named_tokens languages, tasks;
  const tokload_origin* origins; /* Of the facts that do not come from the first file. */
  size_t origin_count;
} tokload_info;

/* NULL only for NULL. */
TOKLOAD_API const tokload_info* tokload_get_info(const tokload_tokenizer* tokenizer);

/* ---- Chat templates ----
 *
 * A request is a JSON object: "messages", and optionally "tools", "add_generation_prompt",
 * "continue_final_message" and any other variable. What users, tools and the assistant wrote stays
 * plain text, but for the assistant's reasoning tags. A request is respelled if the template needs
 * that, and what the template has no place for is an error. */

typedef struct tokload_chat tokload_chat;

typedef struct tokload_prompt {
  tokload_text text;
  const tokload_segment* segments; /* The same text, in trusted and plain parts. */
  size_t segment_count;

  /* These are set only by tokload_chat_encode_full. */
  tokload_ids ids;
  const uint8_t* assistant_mask; /* 1 for each id of the assistant's; NULL unless asked for. */
  size_t dropped_messages;       /* The first so many that are not system messages. */
} tokload_prompt;

typedef struct tokload_chat_full_options {
  size_t size;
  /* Unless 0, the oldest turns are dropped until the prompt has at most so many ids. System
   * messages and the last turn are kept, and a call stays with its result. */
  size_t max_tokens;
  tokload_flag assistant_mask;
} tokload_chat_full_options;

/* What a template has a place for. */
typedef struct tokload_chat_support {
  bool system, tools, tool_calls, parallel_tool_calls, tool_results, reasoning;
  bool images, audio, video;
  uint8_t reserved[23];
} tokload_chat_support;

/* `options` is NULL, or a JSON object with any of "template_name", "template_text",
 * "trusted_roles" and "plain_variables". */
TOKLOAD_API tokload_status tokload_chat_new(const tokload_tokenizer* tokenizer, const char* options,
                                            tokload_chat** chat);
TOKLOAD_API tokload_status tokload_chat_encode(const tokload_chat* chat, const char* request,
                                               size_t size, tokload_id* ids, size_t capacity,
                                               size_t* id_count);
TOKLOAD_API tokload_status tokload_chat_render(const tokload_chat* chat, const char* request,
                                               size_t size, const tokload_prompt** prompt);
TOKLOAD_API tokload_status tokload_chat_encode_full(const tokload_chat* chat, const char* request,
                                                    size_t size,
                                                    const tokload_chat_full_options* options,
                                                    const tokload_prompt** prompt);
TOKLOAD_API tokload_status tokload_chat_supports(const tokload_chat* chat,
                                                 tokload_chat_support* support);
/* With these, a prompt's segments encode to the ids of tokload_chat_encode. NULL only for NULL. */
TOKLOAD_API const tokload_encode_options* tokload_chat_encode_options(const tokload_chat* chat);
TOKLOAD_API void tokload_prompt_free(const tokload_prompt* prompt);
TOKLOAD_API void tokload_chat_free(tokload_chat* chat);

/* ---- Replies ----
 *
 * From what a model writes to its content, reasoning and tool calls. Any split of the output gives
 * the same message. What is cut off or malformed comes back as text. */

typedef struct tokload_reply_syntax tokload_reply_syntax; /* Made once for a model. */
typedef struct tokload_reply tokload_reply;               /* The parser of one reply. */

enum {
  TOKLOAD_FINISH_NONE = 0,       /* The turn goes on. */
  TOKLOAD_FINISH_STOP = 1,       /* The model ended its turn. */
  TOKLOAD_FINISH_TOOL_CALLS = 2, /* The same, and it waits for the results of its calls. */
  TOKLOAD_FINISH_LENGTH = 3      /* The output ended before the turn did. */
};

typedef struct tokload_tool_call {
  tokload_text id;
  tokload_text name;
  tokload_text arguments; /* A JSON object. */
  size_t reserved[2];
} tokload_tool_call;

/* What one call added to the message. The views last until the next push or finish. */
typedef struct tokload_delta {
  tokload_text content;
  tokload_text reasoning;
  const tokload_tool_call* calls; /* Each is whole. */
  size_t call_count;
  size_t first_call;    /* The place of the first of those in the message. */
  size_t finish_reason; /* A TOKLOAD_FINISH_ value. */
  size_t reserved[4];
} tokload_delta;

/* `options` are those of tokload_chat_new. */
TOKLOAD_API tokload_status tokload_reply_syntax_new(const tokload_tokenizer* tokenizer,
                                                    const char* options,
                                                    tokload_reply_syntax** syntax);
/* `request` is the one that the prompt was made of. */
TOKLOAD_API tokload_status tokload_reply_new(const tokload_reply_syntax* syntax,
                                             const char* request, size_t size,
                                             tokload_reply** reply);
/* Takes every id that was sampled, the stop id too. In these three, `delta` may be NULL. */
TOKLOAD_API tokload_status tokload_reply_push(tokload_reply* reply, const tokload_id* ids,
                                              size_t count, tokload_delta* delta);
TOKLOAD_API tokload_status tokload_reply_push_text(tokload_reply* reply, const char* text,
                                                   size_t size, tokload_delta* delta);
/* Ends the output, and gives whatever was held back. */
TOKLOAD_API tokload_status tokload_reply_finish(tokload_reply* reply, tokload_delta* delta);
/* The last delta, and the message so far, in OpenAI's shapes. Each lasts until it is next asked
 * for. */
TOKLOAD_API tokload_status tokload_reply_delta_json(tokload_reply* reply, tokload_text* json);
TOKLOAD_API tokload_status tokload_reply_message_json(tokload_reply* reply, tokload_text* json);
TOKLOAD_API void tokload_reply_free(tokload_reply* reply);
TOKLOAD_API void tokload_reply_syntax_free(tokload_reply_syntax* syntax);

/* ---- Checking, repairing and converting ----
 *
 * An output appears whole or not at all, and never replaces a file that was read. Every text that
 * comes back, but for a path, is safe to print. */

enum { TOKLOAD_TO_JSON = 1, TOKLOAD_TO_GGUF, TOKLOAD_TO_COMPILED };
/* How tokenizer.json lists merges. Old readers take only strings; only pairs can hold a space. */
enum { TOKLOAD_MERGES_STRINGS_IF_POSSIBLE, TOKLOAD_MERGES_STRINGS, TOKLOAD_MERGES_PAIRS };

typedef struct tokload_convert_options {
  size_t size;
  const tokload_load_options* load;
  tokload_flag force;          /* Replace an output that exists. */
  tokload_flag allow_lossy;    /* Write even what the target cannot express, and list the losses. */
  size_t merges;               /* A TOKLOAD_MERGES_ value. */
  const char* tokenizer_class; /* For the config. By default, the source's where that fits. */
} tokload_convert_options;

typedef struct tokload_repair_options {
  size_t size;
  const tokload_load_options* load;
  tokload_flag force; /* Replace an output that exists. */
  const char* from;   /* The tokenizer that a GGUF was made from. By default, the one beside it. */
  /* Is called on the caller's thread as tensors are copied. false gives up, with TOKLOAD_IO. */
  bool (*progress)(void* context, uint64_t done_bytes, uint64_t total_bytes);
  void* progress_context;
} tokload_repair_options;

/* The call that mends a fault. Its output is the caller's to choose. */
typedef struct tokload_fix {
  const char* source;
  tokload_flag converts;                  /* It is tokload_convert, and not tokload_repair. */
  size_t target;                          /* What it writes: TOKLOAD_TO_JSON or TOKLOAD_TO_GGUF. */
  const tokload_convert_options* options; /* Of these, a repair takes only `load`. */
  size_t reserved[4];
} tokload_fix;

/* Something that is wrong with a source, or worth knowing. */
typedef struct tokload_finding {
  const char* id; /* A stable name, such as "merges-missing". */
  const char* file;
  const char* what;
  const char* consequence;
  const char* remedy;      /* What to do, in words; or empty. */
  const tokload_fix* fix;  /* NULL if no call can mend it with what has been given. */
  tokload_flag is_problem; /* It would break a load, or change ids, in a common runtime. */
  /* The remedy asks for the option `pattern`, or `from`. If both are set, either will do. */
  tokload_flag needs_pattern, needs_from;
  size_t reserved[3];
} tokload_finding;

typedef struct tokload_findings {
  const tokload_finding* data; /* Problems first. */
  size_t size;
  size_t problem_count;
} tokload_findings;

typedef struct tokload_strings {
  const char* const* data;
  size_t size;
} tokload_strings;

/* What a repair or a conversion did. */
typedef struct tokload_written {
  tokload_strings files;
  tokload_strings changes; /* What was mended. */
  tokload_strings losses;  /* What the target cannot express, with `allow_lossy`. */
  tokload_strings notes;
} tokload_written;

/* Finds the faults of a file, or of the files in a folder. A source that does not load is a
 * finding: the call fails only if it is absent, or an option is wrong. */
TOKLOAD_API tokload_status tokload_check(const char* source, const tokload_load_options* options,
                                         const tokload_findings** findings);
/* Writes a copy of a GGUF with its problems mended, or fails if the right value for one is not
 * proven. Any other source becomes mended JSON files in the folder `output`. In this call and the
 * next, `written` may be NULL. */
TOKLOAD_API tokload_status tokload_repair(const char* source, const char* output,
                                          const tokload_repair_options* options,
                                          const tokload_written** written);
/* Writes `source` as a TOKLOAD_TO_ format, once it is shown that `output` will load as it does. */
TOKLOAD_API tokload_status tokload_convert(const char* source, size_t target, const char* output,
                                           const tokload_convert_options* options,
                                           const tokload_written** written);
TOKLOAD_API void tokload_findings_free(const tokload_findings* findings);
TOKLOAD_API void tokload_written_free(const tokload_written* written);

#ifdef __cplusplus
}
#endif
#endif /* TOKLOAD_H */

/* The code includes this header again, which must not start on the code a second time. */
#if defined(TOKLOAD_IMPLEMENTATION) && !defined(TOKLOAD_H_IMPLEMENTED)
#define TOKLOAD_H_IMPLEMENTED
#if defined(__cplusplus)
#include "tokload/detail/support/hide_min_max.inc"
/* Here, min and max are no macros. */
#include "tokload/detail/c_api/definitions.hpp"
#include "tokload/detail/c_api/mend.hpp"
#include "tokload/detail/support/restore_min_max.inc"
#else
#error "Define TOKLOAD_IMPLEMENTATION in a C++ file"
#endif
#endif
