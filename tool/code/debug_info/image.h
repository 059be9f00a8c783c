/* The core's view of a file with debug information, which no installed header declares. An image
 * inflates a compressed section when it is first looked at, and lasts while its object is read. */
#ifndef TOOL_CODE_DEBUG_INFO_IMAGE_H
#define TOOL_CODE_DEBUG_INFO_IMAGE_H

#include "tool/base/sdk.h"

struct slice {
    void *image; /* NULL if the file has no such section */
    uint64_t offset, bytes;
};

/* The core passes each section by value, which is laid out as this is. Its readers and their
 * versions differ in how many there are. The names are those for the reader of lines. */
struct sections {
    struct slice units, types, abbreviations, lines, strings, shared_strings, line_strings;
    struct slice others[13];
};

/* Zeros stand for what lies past the slice's end. */
void image_read(struct slice slice, uint64_t offset, void *into, size_t bytes);

/* A new image of these bytes, for image_close(). NULL if there is no room for a temporary file. */
void *image_of(const void *bytes, size_t count);
void image_close(void *image);

#endif
