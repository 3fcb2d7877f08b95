juiz_add_library(juiz_base
  SOURCES arguments.cc child.cc digest.cc fd.cc file_lock.cc files.cc loop.cc random.cc shortage.cc
          spelling.cc text.cc
  DEPS absl::status absl::statusor absl::strings absl::str_format absl::time absl::function_ref
       absl::synchronization absl::cleanup OpenSSL::Crypto Threads::Threads)

add_subdirectory(cli)
