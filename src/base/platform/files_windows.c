#include "base/platform/files.h"

#include "base/platform/compiler.h"

#if GP_WINDOWS
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <wchar.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* A path as the wide functions take it. A file's is in the \\?\ form, which has no limit of 260
 * characters; a device's is in the \\.\ form. */
typedef struct wide_path {
    wchar_t text[GP_PATH_SIZE + 10];
    bool is_device;
} wide_path;

/* Sets errno from the thread's last Windows error, and returns false. */
static bool fail(void) {
    static const int codes[][2] = {{ERROR_FILE_NOT_FOUND, ENOENT},
                                   {ERROR_PATH_NOT_FOUND, ENOENT},
                                   {ERROR_INVALID_DRIVE, ENOENT},
                                   {ERROR_BAD_NETPATH, ENOENT},
                                   {ERROR_BAD_NET_NAME, ENOENT},
                                   {ERROR_INVALID_NAME, EINVAL},
                                   {ERROR_DIRECTORY, ENOTDIR},
                                   {ERROR_ACCESS_DENIED, EACCES},
                                   {ERROR_WRITE_PROTECT, EROFS},
                                   {ERROR_SHARING_VIOLATION, EBUSY},
                                   {ERROR_LOCK_VIOLATION, EBUSY},
                                   {ERROR_FILE_EXISTS, EEXIST},
                                   {ERROR_ALREADY_EXISTS, EEXIST},
                                   {ERROR_DISK_FULL, ENOSPC},
                                   {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
                                   {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
                                   {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
                                   {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG}};
    const DWORD error = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < sizeof codes / sizeof codes[0]; i++)
        if ((DWORD)codes[i][0] == error)
            errno = codes[i][1];
    return false;
}

/* Checks the result of a call that fills GP_PATH_SIZE characters, or says how many it needs. */
static bool has_fitted(DWORD length) {
    if (length >= GP_PATH_SIZE)
        SetLastError(ERROR_INSUFFICIENT_BUFFER);
    return (length && length < GP_PATH_SIZE) || fail();
}

static bool starts_with(const wchar_t *text, const wchar_t *prefix) {
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

/* GetFullPathNameW applies Windows' own rules: it removes "..", and turns a reserved name such as
 * NUL or COM1 into its device. */
static bool widen(const char *path, wide_path *wide) {
    wchar_t given[GP_PATH_SIZE], full[GP_PATH_SIZE];
    wide->is_device = false;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, GP_PATH_SIZE))
        return fail();
    if (!has_fitted(GetFullPathNameW(given, GP_PATH_SIZE, full, NULL)))
        return false;
    const bool prefixed = starts_with(full, L"\\\\.\\") || starts_with(full, L"\\\\?\\");
    const bool shared = !prefixed && starts_with(full, L"\\\\");
    wcscpy(wide->text, prefixed ? L"" : shared ? L"\\\\?\\UNC" : L"\\\\?\\");
    wcscat(wide->text, shared ? full + 1 : full);
    const wchar_t *root = wide->text + 4;
    wide->is_device = !(root[0] && starts_with(root + 1, L":\\")) && !starts_with(root, L"UNC\\") &&
                      !starts_with(root, L"Volume{");
    return true;
}

/* Opens a file or a folder that exists. NULL on failure, and for a device. */
static HANDLE open_on_disk(const char *path, DWORD access) {
    wide_path wide;
    if (!widen(path, &wide))
        return NULL;
    if (wide.is_device) {
        errno = GP_NOT_REGULAR;
        return NULL;
    }
    HANDLE file = CreateFileW(wide.text, access, SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file != INVALID_HANDLE_VALUE)
        return file;
    fail();
    return NULL;
}

static bool can_open(const char *path, DWORD access) {
    HANDLE file = open_on_disk(path, access);
    return file && CloseHandle(file);
}

static bool is_regular(HANDLE file, BY_HANDLE_FILE_INFORMATION *facts) {
    return GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, facts) &&
           !(facts->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
}

static gp_file_kind examine(const char *path, BY_HANDLE_FILE_INFORMATION *facts) {
    HANDLE file = open_on_disk(path, FILE_READ_ATTRIBUTES);
    if (!file)
        return errno == GP_NOT_REGULAR ? GP_FILE_OTHER : GP_FILE_ABSENT;
    const bool regular = is_regular(file, facts);
    CloseHandle(file);
    return regular ? GP_FILE_REGULAR : GP_FILE_OTHER;
}

gp_file_kind gp_file_kind_of(const char *path) {
    BY_HANDLE_FILE_INFORMATION facts;
    return examine(path, &facts);
}

gp_file_kind gp_entry_kind_of(const char *path) {
    wide_path wide;
    if (!widen(path, &wide))
        return GP_FILE_ABSENT;
    if (wide.is_device)
        return GP_FILE_OTHER;
    const DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return GP_FILE_ABSENT;
    return attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT) ? GP_FILE_OTHER
                                                                                  : GP_FILE_REGULAR;
}

bool gp_file_is_same(const char *a, const char *b) {
    BY_HANDLE_FILE_INFORMATION first, second;
    return examine(a, &first) == GP_FILE_REGULAR && examine(b, &second) == GP_FILE_REGULAR &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}

bool gp_folder_is_writable(const char *path) {
    return can_open(path, FILE_ADD_FILE);
}

bool gp_path_resolve(const char *path, char resolved[GP_PATH_SIZE]) {
    HANDLE file = open_on_disk(path, FILE_READ_ATTRIBUTES);
    if (!file)
        return false;
    wchar_t final[GP_PATH_SIZE];
    const bool named = has_fitted(GetFinalPathNameByHandleW(file, final, GP_PATH_SIZE, 0));
    CloseHandle(file);
    if (!named)
        return false;
    /* \\?\C:\a becomes C:\a, and \\?\UNC\server becomes \\server. */
    wchar_t *start = final + wcslen(L"\\\\?\\");
    if (starts_with(start, L"UNC\\")) {
        start += 2;
        *start = L'\\';
    }
    if (!WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, start, -1, resolved, GP_PATH_SIZE, NULL,
                             NULL))
        return fail();
    for (char *slash = resolved; (slash = strchr(slash, '\\')) != NULL;)
        *slash = '/';
    return true;
}

bool gp_folder_list(const char *folder, void (*take)(void *context, const char *name),
                    void *context) {
    wide_path pattern;
    if (!widen(folder, &pattern))
        return false;
    wchar_t *end = pattern.text + wcslen(pattern.text);
    wcscpy(end - (end[-1] == L'\\'), L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(pattern.text, &entry);
    if (listing == INVALID_HANDLE_VALUE)
        return fail();
    do {
        char name[GP_PATH_SIZE];
        if (WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, entry.cFileName, -1, name,
                                GP_PATH_SIZE, NULL, NULL))
            take(context, name);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return true;
}

/* Windows finds a name in any case by itself. */
void gp_folder_match_case(const char *folder, char *name) {
    (void)folder, (void)name;
}

/* Takes over the descriptor, which may be -1, and gives one past those of the standard streams. */
static int move_past_standard(int descriptor) {
    if (descriptor < 0 || descriptor > 2)
        return descriptor;
    const int moved = move_past_standard(_dup(descriptor));
    _close(descriptor);
    return moved;
}

/* Takes over the result of CreateFileW. */
static FILE *stream_of(HANDLE file, bool for_writing) {
    if (file == INVALID_HANDLE_VALUE) {
        fail();
        return NULL;
    }
    int descriptor = _open_osfhandle((intptr_t)file, _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(file);
    descriptor = move_past_standard(descriptor);
    if (descriptor < 0)
        return NULL;
    FILE *stream = _fdopen(descriptor, for_writing ? "wb" : "rb");
    if (!stream)
        _close(descriptor);
    return stream;
}

FILE *gp_file_open(const char *path, bool for_writing) {
    wide_path wide;
    if (!widen(path, &wide))
        return NULL;
    return stream_of(CreateFileW(wide.text, for_writing ? GENERIC_WRITE : GENERIC_READ, SHARE_ALL,
                                 NULL, OPEN_EXISTING, 0, NULL),
                     for_writing);
}

FILE *gp_file_open_regular(const char *path, uint64_t *size) {
    HANDLE file = open_on_disk(path, GENERIC_READ);
    if (!file)
        return NULL;
    BY_HANDLE_FILE_INFORMATION facts;
    if (!is_regular(file, &facts)) {
        CloseHandle(file);
        errno = GP_NOT_REGULAR;
        return NULL;
    }
    *size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    return stream_of(file, false);
}

/* The file's access control list, from malloc. NULL where the file system has none. */
static void *permissions_of(const char *path) {
    wide_path wide;
    DWORD size = 0;
    if (widen(path, &wide))
        GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    void *descriptor = size ? malloc(size) : NULL;
    if (descriptor &&
        GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, descriptor, size, &size))
        return descriptor;
    free(descriptor);
    return NULL;
}

FILE *gp_file_create(const char *path, const char *replaced) {
    wide_path wide;
    if (!widen(path, &wide) || (replaced && !can_open(replaced, GENERIC_WRITE | DELETE)))
        return NULL;
    SECURITY_ATTRIBUTES security = {sizeof security, replaced ? permissions_of(replaced) : NULL,
                                    FALSE};
    HANDLE file = CreateFileW(wide.text, GENERIC_WRITE, 0, &security, CREATE_NEW, 0, NULL);
    FILE *stream = stream_of(file, true);
    free(security.lpSecurityDescriptor);
    if (!stream && file != INVALID_HANDLE_VALUE)
        gp_file_remove(path);
    return stream;
}

bool gp_file_sync(FILE *stream) {
    return _commit(_fileno(stream)) == 0;
}

bool gp_file_rename(const char *from, const char *to) {
    wide_path old_name, new_name;
    if (!widen(from, &old_name) || !widen(to, &new_name))
        return false;
    return MoveFileExW(old_name.text, new_name.text,
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) ||
           fail();
}

void gp_file_remove(const char *path) {
    wide_path wide;
    if (widen(path, &wide))
        DeleteFileW(wide.text);
}

unsigned long gp_process_id(void) {
    return GetCurrentProcessId();
}
#endif
