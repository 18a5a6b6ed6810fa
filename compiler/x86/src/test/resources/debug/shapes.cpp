extern "C" int printf(const char *, ...);

namespace plane {
struct Named {
    int id = 11;
};

struct Shape : virtual Named {
    static const int SIDES = -4;
    virtual int area() const = 0;
};

template <typename Unit> class Square : public Shape {
  public:
    explicit Square(Unit side) : side(side) {}

    __attribute__((noinline)) int area() const override {
        printf("area\n"); // line 18
        return side * side;
    }

  private:
    Unit side;
};
} // namespace plane

int main(int count, char **) {
    plane::Square<short> square(count + 4);
    const plane::Shape &shape = square;
    int area = shape.area();
    return area + shape.id == 0;
}
