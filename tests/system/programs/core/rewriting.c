/* Writes, runs and discards code over and over, as a compiler at run time does. After each quarter
 * of the rounds it prints the sum of the results, and the process's resident KiB.
 * Usage: rewriting ROUNDS */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/valgrind.h>

enum { PAGE = 4096, BLOCKS = 100 };

static long resident_kib(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file)) exit(1);
    fclose(file);
    return atol(strchr(line, ' ')) * (PAGE / 1024);
}

/* The code gives its argument plus BLOCKS times the step. */
static void write_code(unsigned char *code, unsigned char step)
{
    const unsigned char add_and_jump[] = {0x48, 0x83, 0xc7, step, 0xeb, 0};
    const unsigned char give_back[] = {0x48, 0x89, 0xf8, 0xc3};
    for (int block = 0; block < BLOCKS; block++, code += sizeof add_and_jump)
        memcpy(code, add_and_jump, sizeof add_and_jump);
    memcpy(code, give_back, sizeof give_back);
}

int main(int argc, char **argv)
{
    long rounds = atol(argv[argc - 1]);
    long sum = 0;
    void *code =
        mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long round = 1; round <= rounds; round++) {
        write_code(code, round % 100);
        VALGRIND_DISCARD_TRANSLATIONS(code, PAGE);
        for (int again = 0; again < 2; again++) sum = ((long (*)(long))code)(sum);
        if (round % (rounds / 4) == 0) printf("%ld %ld\n", sum, resident_kib());
    }
    return 0;
}
