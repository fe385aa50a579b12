// The few calls of Windows that the library makes. <windows.h> would bring thousands of macros into
// a user's file, so they are declared here, with exactly its types: a file may include both.
#pragma once

#if defined(_WIN32)

#include <cstdint>
#include <type_traits>

#include "tokload/api/config.hpp"

struct _OVERLAPPED;
struct _SECURITY_ATTRIBUTES;
union _LARGE_INTEGER;

namespace tokload::TOKLOAD_DETAIL::win32 {

using Bool = int;
using Dword = unsigned long;
using Handle = void*;
using Size = std::conditional_t<sizeof(void*) == 8, unsigned long long, unsigned long>;

// Each is the macro of that name: kGenericRead is GENERIC_READ.
inline constexpr Dword kGenericRead = 0x80000000;
inline constexpr Dword kFileShareRead = 1, kFileShareDelete = 4;
inline constexpr Dword kOpenExisting = 3;
inline constexpr Dword kFileAttributeNormal = 0x80;
inline constexpr Dword kFileTypeDisk = 1, kFileTypePipe = 3;
inline constexpr Dword kPageReadonly = 2;
inline constexpr Dword kFileMapRead = 4;
inline constexpr Dword kInfinite = 0xFFFFFFFF;
inline constexpr Dword kErrorFileExists = 80, kErrorBrokenPipe = 109, kErrorAlreadyExists = 183;
inline Handle invalid_handle_value() { return reinterpret_cast<Handle>(std::intptr_t{-1}); }

// clang-format off
extern "C" {
__declspec(dllimport) Bool __stdcall CloseHandle(Handle);
__declspec(dllimport) Handle __stdcall CreateFileMappingW(
    Handle file, ::_SECURITY_ATTRIBUTES*, Dword protection, Dword size_high, Dword size_low,
    const wchar_t* name);
__declspec(dllimport) Handle __stdcall CreateFileW(
    const wchar_t* path, Dword access, Dword sharing, ::_SECURITY_ATTRIBUTES*, Dword disposition,
    Dword attributes, Handle model);
__declspec(dllimport) Dword __stdcall GetEnvironmentVariableW(
    const wchar_t* name, wchar_t* value, Dword capacity);
__declspec(dllimport) Bool __stdcall GetFileSizeEx(Handle file, ::_LARGE_INTEGER* size);
__declspec(dllimport) Dword __stdcall GetFileType(Handle file);
__declspec(dllimport) Dword __stdcall GetLastError();
__declspec(dllimport) void* __stdcall MapViewOfFile(
    Handle mapping, Dword access, Dword offset_high, Dword offset_low, Size size);
__declspec(dllimport) Bool __stdcall MoveFileExW(
    const wchar_t* from, const wchar_t* to, Dword flags);
__declspec(dllimport) Bool __stdcall ReadFile(
    Handle file, void* to, Dword count, Dword* got, ::_OVERLAPPED*);
__declspec(dllimport) Bool __stdcall UnmapViewOfFile(const void* start);
__declspec(dllimport) Dword __stdcall WaitForSingleObject(Handle, Dword milliseconds);
}
// clang-format on

}  // namespace tokload::TOKLOAD_DETAIL::win32

#endif
