// gRPC's library holds a copy of this template, in which ThreadSanitizer cannot see that OnDone
// comes after a call's other reactions. This instrumented copy takes its place.

#include <grpcpp/generic/async_generic_service.h>

template class grpc::internal::CallbackBidiHandler<grpc::ByteBuffer, grpc::ByteBuffer>;
