cmake_minimum_required(VERSION 3.25)
project(client LANGUAGES CXX)

find_package(Juiz 1.0 REQUIRED COMPONENTS client)
add_executable(client client.cc)
target_link_libraries(client PRIVATE Juiz::api Juiz::problems)
