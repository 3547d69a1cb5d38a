#include <boost/endian.hpp>

#include <iostream>
#include <vector>
