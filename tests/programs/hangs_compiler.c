// The compiler waits to read its own messages.
#ifdef ONLINE_JUDGE
#include "/dev/stderr"
#endif
