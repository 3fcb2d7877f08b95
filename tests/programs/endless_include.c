// Only the judge defines this, so other tools can read the file and finish.
#ifdef ONLINE_JUDGE
#include "/dev/zero"
#endif
