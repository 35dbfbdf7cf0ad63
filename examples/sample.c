/* The sample program. `sample.ll` is clang's output for it; docs/architecture.md has the command. */
int printf(const char *, ...);

struct point {
    int x, y;
};

static int square(int n) { return n * n; }

static int distance2(struct point a, struct point b) { return square(a.x - b.x) + square(a.y - b.y); }

unsigned gcd(unsigned a, unsigned b) {
    if (b == 0)
        return a;
    return gcd(b, a % b);
}

int digit_sum(unsigned n) {
    int sum = 0;
    for (; n > 0; n /= 10)
        sum += n % 10;
    return sum;
}

long weighted_sum(const int *values, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i] * (i * 7);
    return sum;
}

int nearest(const struct point *points, int count, struct point to) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (distance2(points[i], to) < distance2(points[best], to))
            best = i;
    return best;
}

int main(void) {
    static const int primes[] = {2, 3, 5, 7, 11, 13};
    struct point points[] = {{0, 0}, {5, 9}, {-3, 4}, {8, -1}};
    struct point home = {6, 1};
    printf("%u %d %ld %d\n", gcd(1071, 462), digit_sum(987654321), weighted_sum(primes, 6), nearest(points, 4, home));
    return 0;
}
