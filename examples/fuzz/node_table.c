#include "node_table.h"

#include <string.h>

enum { sa_header_size = 56 };

static uint64_t big_endian(const uint8_t* bytes, int count) {
    uint64_t number = 0;
    for (int i = 0; i < count; ++i) number = number << 8 | bytes[i];
    return number;
}

int parse_node_table(const uint8_t* mad, size_t size, struct node* nodes, size_t room) {
    if (size < sa_header_size) return -1;
    if (mad[0] != 1 || mad[1] != 0x03 || mad[2] != 2 || mad[3] != 0x92) return -1;
    if (big_endian(mad + 4, 2) != 0 || big_endian(mad + 16, 2) != 0x0011) return -1;

    /* The planted bug: nothing checks that records this far apart have their 108 bytes. */
    const size_t stride = big_endian(mad + 44, 2) * 8;
    if (stride == 0) return 0;

    size_t count = (size - sa_header_size) / stride;
    if (count > room) count = room;
    for (size_t i = 0; i < count; ++i) {
        const uint8_t* record = mad + sa_header_size + i * stride;
        nodes[i].lid = (uint16_t)big_endian(record, 2);
        nodes[i].type = record[6];
        nodes[i].guid = big_endian(record + 16, 8);
        memcpy(nodes[i].description, record + 44, 64);
        nodes[i].description[64] = '\0';
    }
    return (int)count;
}
