/* The plugin ABI as the first release declared it. Frozen: never edit this folder. */

#ifndef JUIZ_TESTS_COMPAT_PLUGIN_C_FIRST_ABI_H_
#define JUIZ_TESTS_COMPAT_PLUGIN_C_FIRST_ABI_H_

#include <stddef.h>
#include <stdint.h>

enum { FIRST_ABI_VERSION = 1, FIRST_MAX_SIZE = 100 };
enum { FIRST_OK = 0, FIRST_INVALID = 1, FIRST_FAILED = 2, FIRST_OUT_OF_MEMORY = 3 };

struct Bytes {
  const char* data;
  size_t size;
};

struct Reply {
  uint32_t size;
  void (*write)(struct Reply*, struct Bytes);
  void (*explain)(struct Reply*, const char*, const char*);
};

struct Problem {
  uint32_t size;
  const char* service;
  void* context;
  const char* const* solvers;
  int (*solve)(void*, uint32_t, struct Bytes, struct Reply*);
  int (*validate)(void*, struct Bytes, struct Reply*);
  const char* const* generators;
  int (*generate)(void*, uint32_t, uint64_t, uint32_t, struct Reply*);
  int (*produce_only)(void*, struct Bytes, struct Reply*);
};

struct Plugin {
  uint32_t abi_version;
  uint32_t size;
  struct Bytes descriptors;
  const struct Problem* const* problems;
};

#endif /* JUIZ_TESTS_COMPAT_PLUGIN_C_FIRST_ABI_H_ */
