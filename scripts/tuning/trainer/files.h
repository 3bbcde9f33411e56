/* Reading the programs' arguments and input files. Any fault ends the process. */

static void fail(const char *what, const char *detail) {
    fprintf(stderr, "trainer: %s %s\n", what, detail);
    exit(2);
}

static uint64_t number(const char *text) {
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    if (end == text || *end)
        fail("not a number:", text);
    return value;
}

/* The file must have exactly `size` bytes. */
static void load(void *into, size_t size, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail("cannot open", path);
    if (fread(into, 1, size, file) != size || fgetc(file) != EOF)
        fail("wrong size:", path);
    fclose(file);
}

static long file_size(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END))
        fail("cannot open", path);
    long size = ftell(file);
    fclose(file);
    return size;
}
