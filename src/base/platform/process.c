#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): it asks for SIGXFSZ */
#include "base/platform/process.h"

#include "base/platform/compiler.h"

#include <fcntl.h>

#if GP_WINDOWS
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <io.h>
#include <shellapi.h>
#include <stdlib.h>

/* The console outlives the program, so its code page is put back. */
static UINT console_code_page;

static void restore_console(void) {
    SetConsoleOutputCP(console_code_page);
}

static char *utf8_of(const wchar_t *text) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *utf8 = malloc((size_t)size);
    if (utf8)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, size, NULL, NULL);
    return utf8;
}

bool gp_process_start(int *count, char ***arguments) {
    /* Typed input stays text, since Ctrl+Z is how a person ends it. */
    for (int descriptor = _isatty(0) ? 1 : 0; descriptor <= 2; descriptor++)
        (void)_setmode(descriptor, _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    if (console_code_page && atexit(restore_console) == 0)
        SetConsoleOutputCP(CP_UTF8);

    /* main's own arguments have lost the characters that the system's code page lacks. The new ones
     * last as long as the program. */
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    *arguments = wide ? calloc((size_t)*count + 1, sizeof **arguments) : NULL;
    bool done = *arguments;
    for (int i = 0; done && i < *count; i++) {
        (*arguments)[i] = utf8_of(wide[i]);
        done = (*arguments)[i];
    }
    LocalFree(wide);
    return done;
}

/* Windows has no such signal. */
void gp_process_survive_broken_pipes(void) {}

bool gp_stderr_is_terminal(void) {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

#else
#include <signal.h>
#include <unistd.h>

bool gp_process_start(int *count, char ***arguments) {
    (void)count, (void)arguments;
    /* open() takes the lowest free descriptor. So this fills each closed standard stream, which
     * also protects the files that the GL driver and the window system open. /dev/null is opened in
     * the wrong direction, so using the stream still fails. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    (void)signal(SIGXFSZ, SIG_IGN);
    return true;
}

void gp_process_survive_broken_pipes(void) {
    (void)signal(SIGPIPE, SIG_IGN);
}

bool gp_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

#endif
