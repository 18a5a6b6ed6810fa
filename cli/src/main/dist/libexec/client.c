/*
 * The client of irmill cc: client LAUNCHER BUILD-FILE cc|c++ ARGS...
 *
 * A JVM takes too long to start for each file, so a resident process decides and compiles. This program is its hands in
 * the user's build: it runs programs and touches files with the build's folder, environment, streams and limits.
 * dev.irmill.cli.cc.ClientShell is the other end. A message is a count and so many strings, each with its length first.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REFUSED = 2, NOT_RUN = 127, ATTEMPTS = 5, POLL_MICROSECONDS = 10000, POLLS = 12000, MOST_DESCRIPTORS = 65536 };

struct message {
    uint32_t count;
    char **words; /* Each ends in a zero byte, and the list in a null pointer. */
    uint32_t *sizes;
};

static char *scratch;
static int resident = -1;
static volatile sig_atomic_t child;
static volatile sig_atomic_t caught;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    remove(path);
    return 0;
}

static void remove_scratch(void) {
    if (scratch) {
        nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
}

static _Noreturn void leave(int code) {
    remove_scratch();
    if (caught) {
        signal(caught, SIG_DFL);
        raise(caught);
    }
    exit(code);
}

static _Noreturn void fail(const char *what, const char *subject) {
    if (!caught) {
        fprintf(stderr, "irmill: error: %s %s%s%s\n", what, subject, errno ? ": " : "", errno ? strerror(errno) : "");
    }
    leave(REFUSED);
}

static void *allocate(size_t size) {
    void *memory = calloc(size + 1, 1);
    if (!memory) {
        fail("ran out of", "memory");
    }
    return memory;
}

static char *format(const char *pattern, ...) {
    char *text;
    va_list values;
    va_start(values, pattern);
    if (vasprintf(&text, pattern, values) < 0) {
        fail("ran out of", "memory");
    }
    va_end(values);
    return text;
}

static const char *variable(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

/* Whatever waits is interrupted, and leads to leave(). */
static void on_signal(int number) {
    caught = number;
    if (child) {
        kill(child, number);
    }
    if (resident >= 0) {
        shutdown(resident, SHUT_RDWR);
    }
}

static void catch_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action = {.sa_handler = on_signal}, former;
        if (sigaction(numbers[i], NULL, &former) == 0 && former.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
}

/* Messages */

static int write_all(int file, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t done = file == resident ? send(file, bytes, size, MSG_NOSIGNAL) : write(file, bytes, size);
        if (done < 0) {
            return 0;
        }
        bytes += done;
        size -= done;
    }
    return 1;
}

static int read_all(int file, void *target, size_t size) {
    for (char *bytes = target; size > 0;) {
        ssize_t done = read(file, bytes, size);
        if (done <= 0) {
            return 0;
        }
        bytes += done;
        size -= done;
    }
    return 1;
}

/* A failure to send shows when the next message is awaited. Without sizes, the words end at a zero byte. */
static void send_words(uint32_t count, char *const *words, const uint32_t *sizes) {
    char *bytes;
    size_t size;
    FILE *buffer = open_memstream(&bytes, &size);
    fwrite(&count, sizeof count, 1, buffer);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t length = sizes ? sizes[i] : strlen(words[i]);
        fwrite(&length, sizeof length, 1, buffer);
        fwrite(words[i], 1, length, buffer);
    }
    fclose(buffer);
    write_all(resident, bytes, size);
    free(bytes);
}

static void send_list(char *const *words) {
    uint32_t count = 0;
    while (words[count]) {
        count++;
    }
    send_words(count, words, NULL);
}

/* An answer is the reason for a failure, or nothing, and then a result. */
static void answer(const char *failure, char *result, uint32_t size) {
    char *words[] = {(char *)failure, result};
    uint32_t sizes[] = {strlen(failure), size};
    send_words(2, words, sizes);
}

static int receive(struct message *message) {
    if (!read_all(resident, &message->count, sizeof message->count)) {
        return 0;
    }
    message->words = allocate((message->count + 1) * sizeof *message->words);
    message->sizes = allocate(message->count * sizeof *message->sizes);
    for (uint32_t i = 0; i < message->count; i++) {
        if (!read_all(resident, &message->sizes[i], sizeof *message->sizes)) {
            return 0;
        }
        message->words[i] = allocate(message->sizes[i]);
        if (!read_all(resident, message->words[i], message->sizes[i])) {
            return 0;
        }
    }
    return 1;
}

/* Finding the resident process */

static char *private_folder(void) {
    const char *base = variable("XDG_RUNTIME_DIR", "/tmp");
    char *folder = format("%s/irmill-%u", *base == '/' && access(base, W_OK) == 0 ? base : "/tmp", geteuid());
    struct stat status;
    if ((mkdir(folder, 0700) != 0 && errno != EEXIST) || lstat(folder, &status) != 0) {
        fail("cannot make", folder);
    }
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 077) != 0) {
        errno = 0;
        fail("set XDG_RUNTIME_DIR, since others can use", folder);
    }
    return folder;
}

/* Each installation has a process of its own. The name is FNV-1a of its launcher's path. */
static char *stem_for(const char *launcher) {
    uint32_t hash = 2166136261u;
    for (const char *at = launcher; *at; at++) {
        hash = (hash ^ (unsigned char)*at) * 16777619u;
    }
    return format("%s/%08x", private_folder(), hash);
}

static int try_connect(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address.sun_path - 1) {
        errno = ENAMETOOLONG;
        fail("set a shorter XDG_RUNTIME_DIR for", path);
    }
    strcpy(address.sun_path, path);
    resident = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connect(resident, (struct sockaddr *)&address, sizeof address) == 0) {
        return 1;
    }
    close(resident);
    resident = -1;
    return 0;
}

/* The process outlives the build, and so must keep none of its pipes, its folder or its terminal. */
static pid_t start_resident(const char *launcher, const char *socket_path, const char *build, const char *log) {
    pid_t process = fork();
    if (process == 0) {
        setsid();
        dup2(open("/dev/null", O_RDONLY), 0);
        dup2(open(log, O_WRONLY | O_CREAT | O_TRUNC, 0600), 1);
        dup2(1, 2);
        long most = sysconf(_SC_OPEN_MAX);
        for (int file = 3; file < most && file < MOST_DESCRIPTORS; file++) {
            close(file);
        }
        if (chdir("/") == 0) {
            execl(launcher, launcher, "resident", socket_path, build, (char *)NULL);
        }
        perror(launcher);
        _exit(NOT_RUN);
    }
    return process;
}

static void connect_or_start(const char *launcher, const char *stem, const char *build) {
    char *socket_path = format("%s.sock", stem);
    if (try_connect(socket_path)) {
        return;
    }
    int lock = open(format("%s.lock", stem), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0 || flock(lock, LOCK_EX) != 0) {
        fail("cannot lock", stem);
    }
    if (!try_connect(socket_path)) {
        unlink(socket_path);
        char *log = format("%s.log", stem);
        pid_t process = start_resident(launcher, socket_path, build, log);
        for (int polls = 0; !try_connect(socket_path); polls++) {
            if (caught || polls == POLLS || process < 0 || waitpid(process, NULL, WNOHANG) != 0) {
                errno = 0;
                fail("the resident process did not start; see", log);
            }
            usleep(POLL_MICROSECONDS);
        }
    }
    close(lock);
}

/* What the resident process asks for */

/* The words are a file for the output or nothing, NAME=VALUE settings, "--" and the command. */
static void run(char **words) {
    pid_t process = fork();
    if (process == 0) {
        if (**words) {
            dup2(open(*words, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), 1);
            dup2(1, 2);
        }
        while (strcmp(*++words, "--") != 0) {
            putenv(*words);
        }
        execvp(words[1], words + 1);
        fprintf(stderr, "irmill: error: cannot run %s: %s\n", words[1], strerror(errno));
        _exit(NOT_RUN);
    }
    if (process < 0) {
        fail("cannot start", "a process");
    }
    child = process;
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {}
    child = 0;
    char *code = format("%d", WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
    answer("", code, strlen(code));
}

static void read_file(const char *path) {
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fstat(file, &status) != 0) {
        answer(strerror(errno), "", 0);
        return;
    }
    int fits = status.st_size < INT32_MAX;
    char *bytes = allocate(fits ? status.st_size : 0);
    int whole = fits && read_all(file, bytes, status.st_size);
    answer(whole ? "" : strerror(fits ? EIO : EFBIG), bytes, whole ? status.st_size : 0);
    free(bytes);
    close(file);
}

/* What is not a regular file, such as /dev/null, stays. */
static void remove_output(const char *path) {
    struct stat status;
    if (strcmp(path, "-") != 0 && lstat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        unlink(path);
    }
}

/* The file is made anew, since the old one may be a hard link into a cache. Half a file is never left. */
static void write_output(const char *path, const char *bytes, size_t size) {
    remove_output(path);
    int file = strcmp(path, "-") == 0 ? dup(1) : open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file >= 0 && write_all(file, bytes, size) && close(file) == 0) {
        answer("", "", 0);
        return;
    }
    const char *reason = strerror(errno);
    remove_output(path);
    answer(reason, "", 0);
}

static void obey(struct message *order) {
    const char *verb = order->words[0];
    char **rest = order->words + 1;
    if (strcmp(verb, "run") == 0) {
        run(rest);
    } else if (strcmp(verb, "read") == 0) {
        read_file(rest[0]);
    } else if (strcmp(verb, "write") == 0) {
        write_output(rest[0], rest[1], order->sizes[2]);
    } else if (strcmp(verb, "remove") == 0) {
        remove_output(rest[0]);
    } else if (strcmp(verb, "say") == 0) {
        write_all(2, rest[0], order->sizes[1]);
    } else if (strcmp(verb, "become") == 0) {
        remove_scratch();
        execvp(rest[0], rest);
        fail("cannot run", rest[0]);
    } else {
        leave(atoi(rest[0]));
    }
}

int main(int count, char **arguments) {
    struct stat status;
    if (count < 4 || stat(arguments[2], &status) != 0) {
        fail("start this program through", "irmill cc");
    }
    char *build = format("%lu-%ld.%ld", (long)status.st_ino, (long)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    char *stem = stem_for(arguments[1]);
    char *folder = getcwd(NULL, 0);
    catch_signals();
    scratch = mkdtemp(format("%s/irmill-XXXXXX", variable("TMPDIR", "/tmp")));
    if (!scratch || !folder) {
        fail("cannot work in", folder ? variable("TMPDIR", "/tmp") : "this folder");
    }

    /* A process that is of another build, or just leaving, hangs up before its first order. */
    struct message order;
    int accepted = 0;
    for (int attempt = 0; attempt < ATTEMPTS && !accepted && !caught; attempt++) {
        if (resident >= 0) {
            close(resident);
        }
        connect_or_start(arguments[1], stem, build);
        char *greeting[] = {build, folder, scratch, isatty(2) ? "terminal" : "", NULL};
        send_list(greeting);
        send_list(arguments + 3);
        send_list(environ);
        accepted = receive(&order);
    }
    while (accepted && !caught) {
        obey(&order);
        accepted = receive(&order);
    }
    errno = 0;
    fail("lost the resident process; see", format("%s.log", stem));
}
