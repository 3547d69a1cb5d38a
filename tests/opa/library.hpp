// libopamgt's header, which needs some care from C++. Include it last: it defines IN, OUT and MIN.
#pragma once

// It includes this inside `extern "C"`, where its templates would not compile.
#include <infiniband/verbs.h>

#include <opamgt_sa.h>
