bool first(const char* source);
bool second(const char* source);

int main(int /*argc*/, char** argv) { return first(argv[1]) && second(argv[1]) ? 0 : 1; }
