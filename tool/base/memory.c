#include "tool/base/memory.h"

#define LOW_POOL_BYTES ((size_t)128 << 20)
#define REFILL_BYTES ((size_t)4 << 20)

/* The tool is linked at a low address, and so is this. */
static char low_pool[LOW_POOL_BYTES] __attribute__((aligned(HOST_LINE_BYTES)));
static char *pool_next = low_pool;
static char *pool_end = low_pool + LOW_POOL_BYTES;

void *memory_allocate(size_t bytes)
{
    return VG_(calloc)("beachcache", 1, bytes ? bytes : 1);
}

void *memory_permanent(size_t bytes)
{
    bytes = VG_ROUNDUP(bytes, 16);
    if (bytes > (size_t)(pool_end - pool_next)) {
        pool_next = memory_pages(bytes + REFILL_BYTES);
        pool_end = pool_next + VG_PGROUNDUP(bytes + REFILL_BYTES);
    }
    pool_next += bytes;
    return pool_next - bytes;
}

void *memory_permanent_lines(size_t bytes)
{
    memory_permanent(-(Addr)pool_next % HOST_LINE_BYTES);
    return memory_permanent(bytes);
}

void *memory_pages(size_t bytes)
{
    SysRes result = VG_(am_mmap_anon_float_valgrind)(VG_PGROUNDUP(bytes));
    if (!sr_isError(result)) return (void *)sr_Res(result);
    VG_(fmsg)("beachcache: out of memory: could not map %'lu more bytes\n", bytes);
    VG_(exit)(1);
}

SysRes memory_protect(void *pages, size_t bytes, UInt protection)
{
    SysRes result = VG_(do_syscall)(__NR_mprotect, (Addr)pages, bytes, protection, 0, 0, 0, 0, 0);
    if (!sr_isError(result)) VG_(am_notify_mprotect)((Addr)pages, bytes, protection);
    return result;
}

void *memory_grow(void *items, size_t *capacity, size_t item_bytes)
{
    *capacity = *capacity ? *capacity * 2 : 16;
    return VG_(realloc)("beachcache", items, *capacity * item_bytes);
}

typedef VECTOR(char) text_vector;

static void append_character(HChar character, void *text)
{
    VECTOR_PUSH(*(text_vector *)text, character);
}

char *memory_printf(const char *format, ...)
{
    text_vector text = {0};
    va_list arguments;
    va_start(arguments, format);
    VG_(vcbprintf)(append_character, &text, format, arguments);
    va_end(arguments);
    append_character('\0', &text);
    return text.items;
}
