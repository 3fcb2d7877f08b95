# Builds with the system's compiler and libraries, so no remote is needed. The versions are those of
# Debian 12; Conan takes them on trust, and CMake finds whichever are installed.
{% set compiler, version, executable = detect_api.detect_gcc_compiler() %}

[settings]
os=Linux
arch={{ detect_api.detect_arch() }}
build_type=Release
compiler=gcc
compiler.version={{ detect_api.default_compiler_version(compiler, version) }}
compiler.cppstd=20
compiler.libcxx=libstdc++11

[platform_requires]
abseil/20220623.1
cli11/2.1.2
grpc/1.51.1
libarchive/3.6.2
libcurl/7.88.1
libmicrohttpd/0.9.75
libpq/15.4
libseccomp/2.5.4
nlohmann_json/3.11.2
openssl/3.0.11
prometheus-cpp/1.0.1
protobuf/3.21.12
pugixml/1.13
spdlog/1.10.0
sqlite3/3.40.1
yaml-cpp/0.7.0
zlib/1.2.13
