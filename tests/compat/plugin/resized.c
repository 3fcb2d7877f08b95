/* The frozen C plugin as another release would have built it: its problem has SIZE bytes, and
 * NEW_MEMBER in the first member past those of today. */

#include <string.h>

#include "plugins/sdk/abi.h"

const JuizPlugin* first_plugin(void);

/* It stands in for the frozen plugin's entry point, which the build renames. */
const JuizPlugin* juiz_plugin(void) {
  static struct {
    JuizProblem known;
    uintptr_t new_member;
  } problem = {.new_member = NEW_MEMBER};
  static const JuizProblem* const problems[] = {&problem.known, NULL};
  static JuizPlugin plugin;

  memcpy(&plugin, first_plugin(), first_plugin()->size);
  memcpy(&problem.known, plugin.problems[0], plugin.problems[0]->size);
  problem.known.size = SIZE;
  plugin.problems = problems;
  return &plugin;
}
