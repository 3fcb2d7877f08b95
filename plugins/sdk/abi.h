/* The C interface between Juiz and a solver plugin. C++ plugins use plugin.h, which wraps it.
 *
 * A plugin is a shared library that exports juiz_plugin(). All that it returns must live as long
 * as the library. Calls come from one thread, many tests to a process, so a hook must not depend on
 * what an earlier call left behind.
 *
 * How it grows: a struct states its size, and gains members only at its end, with no padding
 * between or after them. A new member that is zero asks for nothing new.
 *
 * - An older plugin on a newer server: the members that it lacks count as zero.
 * - A newer plugin on an older server: it loads if all the members that the server does not know
 *   are zero, and is refused if not, since a hook that was passed over could change a verdict.
 *   Before it uses a member that JuizReply has gained, it must look at that struct's `size`.
 *
 * JUIZ_ABI_VERSION changes only if that stops being enough.
 */

#ifndef JUIZ_PLUGINS_SDK_ABI_H_
#define JUIZ_PLUGINS_SDK_ABI_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define JUIZ_ABI_VERSION 1

/* Sizes run from 0, for tiny inputs, to this, for the largest that the rules allow. */
enum { JUIZ_MAX_SIZE = 100 };

/* What a hook returns. Any other value counts as JUIZ_FAILED. */
enum {
  JUIZ_OK = 0,
  /* From `validate` and `produce_only`: the input breaks a rule. */
  JUIZ_INVALID = 1,
  JUIZ_FAILED = 2,
  JUIZ_OUT_OF_MEMORY = 3
};

typedef struct JuizBytes {
  const char* data;
  size_t size;
} JuizBytes;

/* Where a hook puts its results. Valid until the hook returns. */
typedef struct JuizReply {
  uint32_t size;
  /* For `solve` and `generate`: adds to the serialized result. Past the output limit the call
   * does not return. */
  void (*write)(struct JuizReply* reply, JuizBytes bytes);
  /* Explains JUIZ_INVALID or JUIZ_FAILED. `field` is a path such as "roads[1].length", or empty;
   * `reason` reads on from it: "is 7, which is not a prime". Both are copied. */
  void (*explain)(struct JuizReply* reply, const char* field, const char* reason);
} JuizReply;

/* Inputs and outputs are serialized protobuf messages. An input has passed the schema's rules,
 * and is valid until the hook returns. */
typedef struct JuizProblem {
  uint32_t size;
  /* The full name of a service whose method Solve takes the input and returns the output. */
  const char* service;
  /* Passed to each hook. */
  void* context;

  /* Names, ended by a null pointer. There is at least one, and the first is the reference. */
  const char* const* solvers;
  /* Writes the output. `solver` is an index into `solvers`. */
  int (*solve)(void* context, uint32_t solver, JuizBytes input, JuizReply* reply);

  /* Optional: checks the rules that the schema cannot state. It runs before each `solve`. */
  int (*validate)(void* context, JuizBytes input, JuizReply* reply);

  /* Optional: names, ended by a null pointer. */
  const char* const* generators;
  /* Writes a valid input, the same for one seed and size on every machine. */
  int (*generate)(void* context, uint32_t generator, uint64_t seed, uint32_t size,
                  JuizReply* reply);

  /* Optional: checks, after `validate`, the rules that a given input may break but that every
   * generated or shrunk one must meet. */
  int (*produce_only)(void* context, JuizBytes input, JuizReply* reply);
} JuizProblem;

typedef struct JuizPlugin {
  /* JUIZ_ABI_VERSION. It comes first in every version. */
  uint32_t abi_version;
  uint32_t size;
  /* A serialized FileDescriptorSet that holds each service and all that it imports, every file
   * after its imports: what `protoc --include_imports -o` writes. */
  JuizBytes descriptors;
  /* Ended by a null pointer. */
  const JuizProblem* const* problems;
} JuizPlugin;

__attribute__((visibility("default"))) const JuizPlugin* juiz_plugin(void);

#ifdef __cplusplus
}
#endif

#endif /* JUIZ_PLUGINS_SDK_ABI_H_ */
