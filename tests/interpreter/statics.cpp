// Static objects, `new` and virtual calls. statics.ll is made as library.ll is.
#include <cstdio>
struct Noisy {
    const char *name;
    explicit Noisy(const char *name) : name(name) { std::printf("+%s ", name); }
    virtual ~Noisy() { std::printf("-%s ", name); }
};
Noisy global("global");
static void local() { static Noisy once("local"); }
int main() {
    local();
    local();
    delete new Noisy("heap");
    delete[] new int[4];
}
