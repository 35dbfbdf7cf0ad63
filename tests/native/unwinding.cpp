// Calls `tick` 1000 times, mostly from destructors that run while an exception passes.
#include <stdexcept>
#include <thread>

extern "C" __attribute__((noinline)) void tick() { __asm__ volatile(""); }

struct Guard {
    ~Guard() { tick(); }
};

__attribute__((noinline)) static void descend(int depth) {
    Guard guard;
    if (depth == 0)
        throw std::runtime_error("bottom");
    descend(depth - 1);
}

static void work() {
    for (int round = 0; round < 50; round++) {
        try {
            descend(8);
        } catch (const std::exception &) {
            tick();
        }
    }
}

int main() {
    std::thread other(work);
    work();
    other.join();
    return 3;
}
