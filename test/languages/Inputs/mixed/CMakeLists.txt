cmake_minimum_required(VERSION 3.24)
project(Mixed C Fortran)
add_executable(app app.f90 ../put.c)
