#include "run.hpp"

int main(int argc, char** argv) { return tokload::cli::run_command(argc, argv); }
