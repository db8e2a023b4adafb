cmake_minimum_required(VERSION 3.21)
project(gate C)
enable_testing()
find_package(CtxSan REQUIRED)

add_executable(app ../histogram.c)
ctxsan_instrument(app)

set(BASELINE "${CMAKE_SOURCE_DIR}/baseline.prof" CACHE FILEPATH "The profile to compare with")
add_test(NAME profile COMMAND app)
set_tests_properties(profile PROPERTIES ENVIRONMENT CTXSAN_OPTIONS=top=0:output=app.prof
                                        FIXTURES_SETUP profiled)
add_test(NAME waste COMMAND "${CtxSan_EXECUTABLE}" diff "${BASELINE}" app.prof
                            --fail-above=dead-store.wasted=5% --fail-above=silent-store.wasted=5%)
set_tests_properties(waste PROPERTIES FIXTURES_REQUIRED profiled)
