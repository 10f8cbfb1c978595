@LIBRARY@
#include "@TOOLS@/call.hpp"
#include "@SOURCE@"
MINEJUDGE_CALL(@TARGET@)
