@LIBRARY@
#include "@TOOLS@/call.hpp"
#include "@SOURCE@"

// The student's macros are in effect here, so this uses no name that one of them is likely to have.
void minejudge_start() { MINEJUDGE_CALL(@FUNCTION@, @CALLEE@); }
