// Compiles only if tokload brings nothing of <windows.h>, and agrees with it when it follows.
#define TOKLOAD_IMPLEMENTATION
#include <tokload/tokload.h>

#include <tokload/mend.hpp>
#include <tokload/reply.hpp>

#if defined(_WINDOWS_) || defined(WINAPI) || defined(ERROR) || defined(near) || defined(min) || \
    defined(NOMINMAX) || defined(WIN32_LEAN_AND_MEAN)
#error "tokload has brought in a macro of Windows"
#endif

#include <windows.h>

namespace win32 = tokload::detail::win32;

// C functions are the same in any namespace, so each must have one type.
#define SAME(name) std::is_same_v<decltype(win32::name), decltype(::name)>
static_assert(SAME(CloseHandle) && SAME(CreateFileMappingW) && SAME(CreateFileW));
static_assert(SAME(GetEnvironmentVariableW) && SAME(GetFileSizeEx) && SAME(GetFileType));
static_assert(SAME(GetLastError) && SAME(MapViewOfFile) && SAME(MoveFileExW) && SAME(ReadFile));
static_assert(SAME(UnmapViewOfFile) && SAME(WaitForSingleObject));

static_assert(win32::kGenericRead == GENERIC_READ && win32::kOpenExisting == OPEN_EXISTING);
static_assert(win32::kFileShareRead == FILE_SHARE_READ);
static_assert(win32::kFileShareDelete == FILE_SHARE_DELETE);
static_assert(win32::kFileAttributeNormal == FILE_ATTRIBUTE_NORMAL);
static_assert(win32::kFileTypeDisk == FILE_TYPE_DISK && win32::kFileTypePipe == FILE_TYPE_PIPE);
static_assert(win32::kPageReadonly == PAGE_READONLY && win32::kFileMapRead == FILE_MAP_READ);
static_assert(win32::kInfinite == INFINITE && win32::kErrorBrokenPipe == ERROR_BROKEN_PIPE);
static_assert(win32::kErrorFileExists == ERROR_FILE_EXISTS);
static_assert(win32::kErrorAlreadyExists == ERROR_ALREADY_EXISTS);
