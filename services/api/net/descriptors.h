// How many descriptors the process has. The limit is read anew each time, since an operator may
// change it.

#ifndef JUIZ_SERVICES_API_NET_DESCRIPTORS_H_
#define JUIZ_SERVICES_API_NET_DESCRIPTORS_H_

#include <cstddef>

namespace juiz {

// The descriptor limit, less what even an idle server needs. Each port takes a part of it for its
// connections, and the rest is left to the store, the sandboxes, the plugins and files.
size_t DescriptorsToShare();

// Whether enough are free to take a call and to run a program.
bool HasFreeDescriptors();

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_NET_DESCRIPTORS_H_
