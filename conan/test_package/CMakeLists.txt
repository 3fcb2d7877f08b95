cmake_minimum_required(VERSION 3.25)
project(test_package LANGUAGES C CXX)

find_package(Juiz 1.0 REQUIRED COMPONENTS client)
