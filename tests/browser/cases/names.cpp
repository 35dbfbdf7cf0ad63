// Instances of a template whose names differ only deep inside.
namespace a_rather_long_namespace::and_another_inside_of_it {
template <class T> struct Allocator {};
template <class T, class A = Allocator<Allocator<T>>> struct Container {
    T last;
    [[gnu::noinline]] void append(T value) { last += value; }
};
}
using a_rather_long_namespace::and_another_inside_of_it::Container;

void fill(Container<int> &whole, Container<double> &real) {
    whole.append(1);
    real.append(2);
}
