cmake_minimum_required(VERSION 4.4)
project(monthly_cost LANGUAGES CXX)

find_package(ddbcap 1.0 REQUIRED)
add_executable(monthly_cost monthly_cost.cpp)
target_link_libraries(monthly_cost PRIVATE ddbcap::ddbcap)
