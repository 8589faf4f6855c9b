/* The vocabulary that all of odh's C ABI shares.
 *
 * Growth: a struct that starts with `struct_size` grows only at its end, and zero means absent.
 * Whoever fills one zeroes it and sets `struct_size` to its sizeof. Whoever reads one checks
 * ODH_HAS first for any member added after the first release. Such structs travel by pointer.
 * The structs in this file have no `struct_size` and never change.
 *
 * Ownership: inputs are borrowed for the call. Outputs go to a sink, which copies. */
#ifndef ODH_TYPES_H
#define ODH_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* Whether `member` lies wholly within the struct that `pointer` points to. */
#define ODH_HAS(type, pointer, member) \
  (offsetof(type, member) + sizeof((pointer)->member) <= (pointer)->struct_size)

/* Initialises an odh_str from a string literal. */
#define ODH_STR(literal) {(literal), sizeof(literal) - 1}

/* A status says whether a call did its job, never what the verdict was. All but 0 are failures. */
#define ODH_OK 0
#define ODH_FAILED 1

/* Bytes, not terminated. `data` may be null when `size` is 0. */
typedef struct odh_str {
  const char* data;
  uint64_t size;
} odh_str;

/* `items` may be null when `count` is 0. */
typedef struct odh_str_list {
  const odh_str* items;
  uint64_t count;
} odh_str_list;

/* Receives strings. A text is the concatenation of what was written; a list gets one item a write.
 * A sink is never null. Use it only on the calling thread, until the call it came with returns. */
typedef struct odh_sink {
  void* context;
  void (*write)(void* context, odh_str value);
} odh_sink;

#endif
