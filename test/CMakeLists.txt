add_subdirectory(Unit)
