#include "plugins/sdk/abi.h"

const JuizPlugin* juiz_plugin(void) {
  static const JuizPlugin plugin = {.abi_version = 99};
  return &plugin;
}
