// Prints the same when it is interpreted as when it is compiled.
extern "C" int printf(const char *, ...);

struct Noisy {
  int id;
  ~Noisy() { printf("drop %d\n", id); }
};
struct Base {
  virtual int code() const { return 1; }
  virtual ~Base() { printf("drop the exception\n"); }
};
struct Derived : Base {
  int code() const override { return 2; }
};

__attribute__((noinline)) static void fail(int kind) {
  Noisy guard{kind};
  if (kind == 0) throw 42;
  if (kind == 1) throw Derived();
  if (kind == 2) throw "text";
  if (kind == 3) throw 1.5;
}

int main() {
  for (int kind = 0; kind < 5; kind++) {
    try {
      try {
        fail(kind);
      } catch (int number) {
        printf("int %d\n", number);
        throw;
      }
    } catch (const Base &base) {
      printf("base %d\n", base.code());
    } catch (const char *text) {
      printf("%s\n", text);
    } catch (...) {
      printf("other\n");
    }
  }
  static Noisy last{9};
  delete new Noisy{8};
}
