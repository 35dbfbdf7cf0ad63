// This one is longer than the `helper` of a.c.
static int helper(int x) {
    int sum = 0;
    for (int i = 0; i < x; i++)
        sum += i * x;
    return sum;
}
int (*second)(int) = helper;
