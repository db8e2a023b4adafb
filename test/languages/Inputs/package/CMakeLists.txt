cmake_minimum_required(VERSION 3.24)
project(Package C Fortran)
find_package(CtxSan REQUIRED)

add_executable(app ../mixed/app.f90 ../put.c)
ctxsan_instrument(app)

add_library(put STATIC ../put.c)
ctxsan_instrument(put)
add_executable(through-library ../mixed/app.f90)
target_link_libraries(through-library put)

add_executable(untouched ../mixed/app.f90 ../put.c)
