/* Finds the memory that a program has leaked when it ends. It is linked in beside AddressSanitizer.
 *
 * A hook records each allocation. At the end, a block is leaked unless it can be reached from a
 * global or thread-local variable or, if the program called `exit`, from a local one.
 * This file must compile as any version of C or C++. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The scan reads the gaps between variables, which the sanitizers would report. */
#define UNCHECKED __attribute__((no_sanitize_address, no_sanitize("undefined")))

typedef unsigned long word;

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));
int __sanitizer_get_ownership(const volatile void *);
size_t __sanitizer_get_allocated_size(const volatile void *);
size_t __asan_get_alloc_stack(void *, void **, size_t, int *);
void __sanitizer_symbolize_pc(void *, const char *, char *, size_t);
void __real_exit(int);
extern void *__libc_stack_end;

struct block {
    word start, end;
    /* This is 1 once a pointer to the block has been found. */
    word is_reached;
    struct block *next_to_scan;
};

/* This table comes from mmap, so that the scan never takes it for pointers. */
static struct block *blocks;
static struct block *to_scan;
static size_t count, room;
static int lock;
static __thread int is_busy;
static void *exit_frame;
static pid_t first_process;
static word loader_start, loader_end;

UNCHECKED static int by_address(const void *a, const void *b) {
    word one = ((const struct block *)a)->start, other = ((const struct block *)b)->start;
    return (one > other) - (one < other);
}

/* Drops the freed blocks and duplicates from the table, and sorts it by address. */
UNCHECKED static void keep_live(void) {
    size_t from, kept = 0;
    for (from = 0; from < count; from++)
        if (__sanitizer_get_ownership((void *)blocks[from].start)) blocks[kept++] = blocks[from];
    if (kept) qsort(blocks, kept, sizeof *blocks, by_address);
    for (count = from = 0; from < kept; from++)
        if (!count || blocks[count - 1].start != blocks[from].start) blocks[count++] = blocks[from];
}

UNCHECKED static void make_room(void) {
    size_t size = room * sizeof *blocks;
    void *more;
    keep_live();
    if (count < room / 2) return;
    more = room ? mremap(blocks, size, 2 * size, MREMAP_MAYMOVE)
                : mmap(0, 4096 * sizeof *blocks, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (more == MAP_FAILED) return;
    blocks = (struct block *)more;
    room = room ? 2 * room : 4096;
}

UNCHECKED static void on_malloc(const volatile void *start, size_t size) {
    (void)size;
    if (is_busy) return;
    is_busy = 1;
    while (__sync_lock_test_and_set(&lock, 1)) usleep(1);
    if (count == room) make_room();
    if (count < room) blocks[count++].start = (word)start;
    __sync_lock_release(&lock);
    is_busy = 0;
}

UNCHECKED static void on_free(const volatile void *start) { (void)start; }

UNCHECKED static void reach(struct block *block) {
    if (block->is_reached) return;
    block->is_reached = 1;
    block->next_to_scan = to_scan;
    to_scan = block;
}

UNCHECKED static void scan(word start, word end) {
    word at;
    for (at = (start + sizeof at - 1) & -sizeof at; at + sizeof at <= end; at += sizeof at) {
        word pointer = *(word *)at;
        size_t low = 0, high = count;
        if (pointer < blocks[0].start || pointer > blocks[count - 1].end) continue;
        while (high - low > 1) {
            size_t middle = (low + high) / 2;
            if (blocks[middle].start <= pointer) low = middle;
            else high = middle;
        }
        if (pointer <= blocks[low].end) reach(&blocks[low]);
    }
}

UNCHECKED static int scan_globals(struct dl_phdr_info *object, size_t size, void *unused) {
    int at, is_sanitizer = 0;
    word own = (word)__asan_get_alloc_stack;
    (void)size, (void)unused;
    for (at = 0; at < object->dlpi_phnum; at++) {
        word start = object->dlpi_addr + object->dlpi_phdr[at].p_vaddr;
        if (object->dlpi_name[0] && start <= own && own < start + object->dlpi_phdr[at].p_memsz) is_sanitizer = 1;
    }
    for (at = 0; at < object->dlpi_phnum && !is_sanitizer; at++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[at];
        word start = object->dlpi_addr + part->p_vaddr, locals = (word)object->dlpi_tls_data;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) scan(start, start + part->p_memsz);
        if (part->p_type == PT_TLS && locals) scan(locals, locals + part->p_memsz);
        if (part->p_type == PT_LOAD && part->p_flags & PF_X && object->dlpi_addr == getauxval(AT_BASE))
            loader_start = start, loader_end = start + part->p_memsz;
    }
    return 0;
}

UNCHECKED static void scan_reached(void) {
    while (to_scan) {
        struct block *block = to_scan;
        to_scan = block->next_to_scan;
        scan(block->start, block->end);
    }
}

UNCHECKED static void report(size_t bytes, size_t lost, word first) {
    void *frames[8];
    char line[400];
    int thread;
    size_t at, depth = __asan_get_alloc_stack((void *)first, frames, 8, &thread);
    fflush(0);
    dprintf(2, "\nERROR: memory leak: %lu bytes in %lu block%s were never freed\n", (word)bytes, (word)lost, lost == 1 ? "" : "s");
    for (at = 0; at < depth; at++) {
        __sanitizer_symbolize_pc(frames[at], "%f %s:%l", line, sizeof line);
        dprintf(2, "    #%lu %s\n", (word)at, line);
    }
    _exit(23);
}

UNCHECKED __attribute__((constructor(101))) static void start_noting(void) {
    first_process = getpid();
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

/* This runs after the program's own destructors and `atexit` handlers. */
UNCHECKED __attribute__((destructor(101))) static void find_leaks(void) {
    size_t at, bytes = 0, lost = 0;
    word first = 0;
    /* Skip a child, which has its parent's memory, and other threads, whose stack end is unknown. */
    if (getpid() != first_process || gettid() != first_process) return;
    is_busy = 1;
    while (__sync_lock_test_and_set(&lock, 1)) usleep(1);
    keep_live();
    if (!count) return;
    for (at = 0; at < count; at++) blocks[at].end = blocks[at].start + __sanitizer_get_allocated_size((void *)blocks[at].start);
    dl_iterate_phdr(scan_globals, 0);
    if (exit_frame) scan((word)exit_frame, (word)__libc_stack_end);
    scan_reached();
    for (at = 0; at < count; at++) {
        void *frames[2] = {0, 0};
        int thread;
        if (blocks[at].is_reached) continue;
        /* No variable points to what the dynamic loader allocates for threads, but it is no leak. */
        __asan_get_alloc_stack((void *)blocks[at].start, frames, 2, &thread);
        if (loader_start <= (word)frames[1] && (word)frames[1] < loader_end) reach(&blocks[at]);
    }
    scan_reached();
    for (at = 0; at < count; at++) {
        if (blocks[at].is_reached) continue;
        if (!lost++) first = blocks[at].start;
        bytes += blocks[at].end - blocks[at].start;
    }
    if (lost) report(bytes, lost, first);
}

/* Once `main` has returned, what is left on the stack is stale. */
UNCHECKED void __wrap_exit(int code) {
    exit_frame = __builtin_frame_address(0);
    __real_exit(code);
}

#ifdef __cplusplus
}
#endif
