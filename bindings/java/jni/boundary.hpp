// Makes a native method of a C++ function, whose exceptions become Java's.
#pragma once

#include <jni.h>

#include <exception>
#include <new>

#include "values.hpp"

namespace tokload::jni {

inline void throw_in_java(JNIEnv* env, const Error& error) {
  jclass type = checked(env->FindClass("tokload/TokloadException"));
  jmethodID constructor = checked(env->GetMethodID(type, "<init>", "(I[B)V"));
  jobject thrown = env->NewObject(type, constructor, static_cast<jint>(error.code()),
                                  java_bytes(env, error.what()));
  env->Throw(static_cast<jthrowable>(checked(thrown)));
}

/// Leaves a Java exception pending for the C++ one that is being handled.
inline void translate_exception(JNIEnv* env) noexcept {
  const auto throw_new = [env](const char* name, const char* message) {
    if (env->ExceptionCheck()) return;
    if (jclass type = env->FindClass(name)) env->ThrowNew(type, message);
  };
  try {
    try {
      throw;
    } catch (const Error& error) {
      throw_in_java(env, error);
    }
  } catch (const JavaException&) {
    throw_new("java/lang/OutOfMemoryError", "a JNI call failed");
  } catch (const std::bad_alloc&) {
    throw_new("java/lang/OutOfMemoryError", "tokload is out of native memory");
  } catch (const std::exception& exception) {
    throw_new("java/lang/RuntimeException", exception.what());
  }
}

template <auto Function>
struct Guarded;

template <class Returned, class... Arguments, Returned (*Function)(JNIEnv*, Arguments...)>
struct Guarded<Function> {
  static Returned JNICALL call(JNIEnv* env, jclass, Arguments... arguments) noexcept {
    try {
      return Function(env, arguments...);
    } catch (...) {
      translate_exception(env);
      return Returned();
    }
  }
};

/// A static native method. `signature` is in JNI's notation.
template <auto Function>
JNINativeMethod method(const char* name, const char* signature) {
  return {const_cast<char*>(name), const_cast<char*>(signature),
          reinterpret_cast<void*>(&Guarded<Function>::call)};
}

}  // namespace tokload::jni
