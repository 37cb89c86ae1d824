cmake_minimum_required(VERSION 3.25)
project(ToyBackend LANGUAGES CXX)

find_package(IR3 REQUIRED)
ir3_add_plugin(Toy Toy.cpp)
