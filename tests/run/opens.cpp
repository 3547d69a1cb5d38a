// opens FILE: says whether `openat`, which no preload of ours replaces, opens it.
#include <fcntl.h>

#include <cstdio>

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    std::puts(openat(AT_FDCWD, argv[1], O_RDWR) >= 0 ? "opened" : "shut");
}
