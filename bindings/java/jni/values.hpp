// Strings, arrays and handles, from Java and to it.
#pragma once

#include <jni.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <limits>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tokload/api/limits.hpp"
#include "tokload/tokload.hpp"
#include "utf16.hpp"

namespace tokload::jni {

/// Thrown when a JNI call has left a Java exception pending, which the caller will get.
struct JavaException : std::exception {};

/// For the result of a JNI call that gives null when it fails.
template <class Pointer>
Pointer checked(Pointer pointer) {
  if (pointer == nullptr) throw JavaException();
  return pointer;
}

/// A local reference that ends with its scope. Android has room for only a few hundred.
template <class Reference>
class Local {
 public:
  Local(JNIEnv* env, jobject object) : env_(env), object_(static_cast<Reference>(object)) {}
  Local(const Local&) = delete;
  Local& operator=(const Local&) = delete;
  ~Local() { env_->DeleteLocalRef(object_); }

  Reference operator*() const { return object_; }

 private:
  JNIEnv* env_;
  Reference object_;
};

// ---- From Java. The Java side lets no null through, unless a call says what null means. ----

/// A Java text in UTF-8.
class Utf8 {
 public:
  Utf8(JNIEnv* env, jstring text) {
    const auto length = static_cast<std::size_t>(env->GetStringLength(text));
    make_room(length);
    jchar piece[kPiece + utf16::kBlock];
    for (std::size_t at = 0; at < length;) {
      std::size_t count = std::min(length - at, kPiece);
      env->GetStringRegion(text, static_cast<jsize>(at), static_cast<jsize>(count), piece);
      // The two halves of a character must be in one piece.
      if (at + count < length && utf16::is_first_half(piece[count - 1])) --count;
      end_ = utf16::to_utf8(piece, count, end_);
      at += count;
    }
  }
  /// From the start of an array, whose next utf16::kBlock elements it may overwrite.
  Utf8(JNIEnv* env, jcharArray array, std::size_t length) {
    make_room(length);
    void* const units = checked(env->GetPrimitiveArrayCritical(array, nullptr));
    end_ = utf16::to_utf8(static_cast<jchar*>(units), length, end_);
    env->ReleasePrimitiveArrayCritical(array, units, JNI_ABORT);
  }
  Utf8(const Utf8&) = delete;
  Utf8& operator=(const Utf8&) = delete;

  std::string_view operator*() const { return {begin_, static_cast<std::size_t>(end_ - begin_)}; }

 private:
  static constexpr std::size_t kPiece = 4096;

  void make_room(std::size_t length) {
    if (length > limits::kTextBytes) {
      throw Error(ErrorCode::LimitExceeded,
                  "the text is over " + std::to_string(limits::kTextBytes) + " bytes long");
    }
    if (utf16::room_for(length) <= sizeof small_) return;
    large_.reset(new char[utf16::room_for(length)]);
    begin_ = end_ = large_.get();
  }

  char small_[1024];
  std::unique_ptr<char[]> large_;
  char* begin_ = small_;
  char* end_ = small_;
};

inline std::string string_of(JNIEnv* env, jstring text) { return std::string(*Utf8(env, text)); }

inline std::vector<std::string> strings_of(JNIEnv* env, jobjectArray texts) {
  std::vector<std::string> strings;
  for (jsize at = 0, count = env->GetArrayLength(texts); at < count; ++at)
    strings.push_back(string_of(env, *Local<jstring>(env, env->GetObjectArrayElement(texts, at))));
  return strings;
}

// On Windows jint is `long`, which is another type of the same size.
static_assert(sizeof(jint) == sizeof(std::int32_t));

inline std::vector<std::int32_t> ints_of(JNIEnv* env, jintArray array) {
  const jsize count = env->GetArrayLength(array);
  std::vector<std::int32_t> numbers(static_cast<std::size_t>(count));
  env->GetIntArrayRegion(array, 0, count, reinterpret_cast<jint*>(numbers.data()));
  return numbers;
}

// ---- To Java ----

inline jsize java_size(std::size_t size) {
  if (size > static_cast<std::size_t>(std::numeric_limits<jsize>::max()))
    throw Error(ErrorCode::LimitExceeded, "the result is too long for a Java array");
  return static_cast<jsize>(size);
}

inline jintArray java_ints(JNIEnv* env, const std::vector<std::int32_t>& numbers) {
  const jsize count = java_size(numbers.size());
  jintArray array = checked(env->NewIntArray(count));
  if (count < 256) {
    env->SetIntArrayRegion(array, 0, count, reinterpret_cast<const jint*>(numbers.data()));
  } else {  // One call more, but memcpy is faster than HotSpot's own loop.
    void* const elements = checked(env->GetPrimitiveArrayCritical(array, nullptr));
    std::memcpy(elements, numbers.data(), numbers.size() * sizeof(jint));
    env->ReleasePrimitiveArrayCritical(array, elements, 0);
  }
  return array;
}

/// Text goes back as UTF-8, of which Java's own decoder makes a String.
inline jbyteArray java_bytes(JNIEnv* env, std::string_view bytes) {
  const jsize count = java_size(bytes.size());
  jbyteArray array = checked(env->NewByteArray(count));
  env->SetByteArrayRegion(array, 0, count, reinterpret_cast<const jbyte*>(bytes.data()));
  return array;
}

// ---- Handles: the address of a C++ object, which Handle.java keeps alive and frees once. ----

struct Held {
  virtual ~Held() = default;
};

template <class Value>
struct Holder final : Held {
  explicit Holder(Value given) : value(std::move(given)) {}
  Value value;
};

template <class Value>
jlong new_handle(Value value) {
  return reinterpret_cast<jlong>(static_cast<Held*>(new Holder<Value>(std::move(value))));
}

inline Held* held_by(jlong handle) {
  return reinterpret_cast<Held*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

template <class Value>
Value& value_of(jlong handle) {
  return static_cast<Holder<Value>*>(held_by(handle))->value;
}

}  // namespace tokload::jni
