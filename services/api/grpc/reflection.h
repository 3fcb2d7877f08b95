// Server reflection over the compiled-in types and those of the loaded problems. grpc++'s own sees
// only the first kind.

#ifndef JUIZ_SERVICES_API_GRPC_REFLECTION_H_
#define JUIZ_SERVICES_API_GRPC_REFLECTION_H_

#include <string>

#include "grpc/reflection/v1/reflection.pb.h"
#include "services/library/plugin_catalog.h"

namespace juiz {

// Versions v1 and v1alpha have the same messages under different names.
bool IsReflectionMethod(const std::string& path);

grpc::reflection::v1::ServerReflectionResponse Reflect(
    const PluginCatalog::Snapshot& snapshot,
    const grpc::reflection::v1::ServerReflectionRequest& request);

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_REFLECTION_H_
