// The compiler waits to read its own messages.
#include "/dev/stderr"
