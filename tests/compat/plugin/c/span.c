/* A plugin of the first release, in plain C, that uses every hook. Frozen: if a change to Juiz
 * breaks it, the change is at fault. All its numbers are below 128, so each is one byte. */

#include "first_abi.h"

enum { kFirstField = 1 << 3, kSecondField = 2 << 3 };

static const unsigned char descriptors[] = {
#include "span_descriptors.inc"
};

static int greatest = 100;

static int Field(struct Bytes message, char tag) {
  for (size_t i = 0; i + 1 < message.size; i += 2) {
    if (message.data[i] == tag) return message.data[i + 1];
  }
  return 0;
}

static void Put(struct Reply* reply, char tag, int value) {
  const char field[] = {tag, (char)value};
  reply->write(reply, (struct Bytes){field, sizeof field});
}

static int Solve(void* context, uint32_t solver, struct Bytes input, struct Reply* reply) {
  const int first = Field(input, kFirstField);
  const int last = Field(input, kSecondField);
  if (context != &greatest || reply->size < sizeof *reply) return FIRST_FAILED;
  if (solver == 2) {
    if (first == last) return FIRST_OUT_OF_MEMORY;
    reply->explain(reply, "", "it gave up");
    return FIRST_FAILED;
  }
  for (int number = first; number <= last; ++number) Put(reply, kFirstField, number);
  return FIRST_OK;
}

static int Validate(void* context, struct Bytes input, struct Reply* reply) {
  (void)context;
  if (Field(input, kFirstField) <= Field(input, kSecondField)) return FIRST_OK;
  reply->explain(reply, "last", "is before the first");
  return FIRST_INVALID;
}

static int ProduceOnly(void* context, struct Bytes input, struct Reply* reply) {
  (void)context;
  if (Field(input, kSecondField) % 2 == 0) return FIRST_OK;
  reply->explain(reply, "last", "is odd");
  return FIRST_INVALID;
}

static int Generate(void* context, uint32_t generator, uint64_t seed, uint32_t size,
                    struct Reply* reply) {
  if (generator != 0) return FIRST_FAILED;
  Put(reply, kFirstField, size == FIRST_MAX_SIZE ? 1 + (int)(seed % 10) : 50);
  Put(reply, kSecondField, *(const int*)context);
  return FIRST_OK;
}

__attribute__((visibility("default"))) const struct Plugin* juiz_plugin(void) {
  static const char* const solvers[] = {"whole", "in-parts", "broken", NULL};
  static const char* const generators[] = {"widest", NULL};
  static const struct Problem problem = {sizeof(struct Problem),
                                         "compat.span.SpanService",
                                         &greatest,
                                         solvers,
                                         Solve,
                                         Validate,
                                         generators,
                                         Generate,
                                         ProduceOnly};
  static const struct Problem* const problems[] = {&problem, NULL};
  static const struct Plugin plugin = {FIRST_ABI_VERSION,
                                       sizeof(struct Plugin),
                                       {(const char*)descriptors, sizeof descriptors},
                                       problems};
  return &plugin;
}
