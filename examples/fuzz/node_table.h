/* A hand-written parser of the SA's node tables, as tools without ibwire have. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct node {
    uint16_t lid;
    uint8_t type;
    uint64_t guid;
    char description[65];
};

/* Fills at most `room` nodes from a reassembled reply. Returns their number, or -1. */
int parse_node_table(const uint8_t* mad, size_t size, struct node* nodes, size_t room);
