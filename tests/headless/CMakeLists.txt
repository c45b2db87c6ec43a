find_package(Threads REQUIRED)
glpick_add_test(headless SOURCES contexts.c LINK test_support Threads::Threads)
