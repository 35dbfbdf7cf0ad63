static int helper(int x) { return x + 1; }
int (*first)(int) = helper;
